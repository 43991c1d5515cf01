{{- if .Values.runner.enabled }}
{{- $name := printf "%s-runner" (include "skillshub.name" .) }}
{{- $id := list . "runner" }}
{{- $runner := .Values.runner }}
{{- $_ := required "the runner needs secrets.runnerSecret.name" .Values.secrets.runnerSecret.name }}
{{- if and $runner.sandbox (semverCompare "<1.33.0-0" .Capabilities.KubeVersion.Version) }}
{{- fail "runner.sandbox needs the user namespaces of Kubernetes 1.33: upgrade, run the runner outside the cluster, or set it to false" }}
{{- end -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  labels: {{- include "skillshub.labels" $id | nindent 4 }}
spec:
  replicas: {{ $runner.replicas }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {{- include "skillshub.selector" $id | nindent 6 }}
  template:
    metadata:
      labels: {{- include "skillshub.labels" $id | nindent 8 }}
      annotations: {{ toJson $runner.podAnnotations }}
    spec:
      {{- include "skillshub.pod" $id | nindent 6 }}
      {{- if $runner.sandbox }}
      hostUsers: false
      {{- end }}
      {{- with $runner.runtimeClassName }}
      runtimeClassName: {{ quote . }}
      {{- end }}
      terminationGracePeriodSeconds: {{ add $runner.maxTimeoutSeconds 15 }}
      containers:
        - name: runner
          image: {{ required "set runner.image to an image built with --target runner" $runner.image | quote }}
          args:
            - runner
            - --listen=:8081
            - --log-format=json
            - --max-scripts={{ int $runner.maxScripts }}
            - --max-timeout={{ int $runner.maxTimeoutSeconds }}s
            {{- with $runner.extraArgs }}{{ toYaml . | nindent 12 }}{{ end }}
          env:
            {{- include "skillshub.secret" (list "SKILLSHUB_RUNNER_SECRET" .Values.secrets.runnerSecret) | indent 12 }}
            {{- with $runner.extraEnv }}{{ toYaml . | nindent 12 }}{{ end }}
          ports:
            - {name: http, containerPort: 8081}
          {{- include "skillshub.probes" 60 | nindent 10 }}
          {{- /* The runner turns calls away from SIGTERM on, so the Service must drop it first. */}}
          lifecycle:
            preStop:
              sleep: {seconds: 5}
          resources: {{ toJson $runner.resources }}
          securityContext:
            {{- include "skillshub.restricted" . | nindent 12 }}
            {{- if $runner.sandbox }}
            procMount: Unmasked
            seccompProfile: {type: Unconfined}
            appArmorProfile: {type: Unconfined}
            {{- end }}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            {{- with $runner.extraVolumeMounts }}{{ toYaml . | nindent 12 }}{{ end }}
      volumes:
        - {name: tmp, emptyDir: {}}
        {{- with $runner.extraVolumes }}{{ toYaml . | nindent 8 }}{{ end }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  labels: {{- include "skillshub.labels" $id | nindent 4 }}
spec:
  selector: {{- include "skillshub.selector" $id | nindent 4 }}
  ports:
    - {name: http, port: 8081, targetPort: http}
---
{{ include "skillshub.budget" (list . "runner" $name 1) }}
{{- if $runner.networkPolicy.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ $name }}
  labels: {{- include "skillshub.labels" $id | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "skillshub.selector" $id | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{port: 8081}]
      from:
        - podSelector:
            matchLabels: {{- include "skillshub.selector" (list . "hub") | nindent 14 }}
        {{- with $runner.networkPolicy.scrapers }}{{ toYaml . | nindent 8 }}{{ end }}
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
      to:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: kube-system}
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
        - ipBlock: {cidr: "2000::/3"}
    {{- with $runner.networkPolicy.extraEgress }}{{ toYaml . | nindent 4 }}{{ end }}
{{- end }}
{{- end }}
