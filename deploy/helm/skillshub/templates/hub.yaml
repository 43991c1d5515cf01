{{- $name := include "skillshub.name" . }}
{{- $id := list . "hub" }}
{{- $hub := .Values.hub }}
{{- $secrets := .Values.secrets -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  labels: {{- include "skillshub.labels" $id | nindent 4 }}
spec:
  replicas: {{ $hub.replicas }}
  progressDeadlineSeconds: {{ add $hub.startupSeconds 120 }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {{- include "skillshub.selector" $id | nindent 6 }}
  template:
    metadata:
      labels: {{- include "skillshub.labels" $id | nindent 8 }}
      annotations:
        checksum/oidc: {{ toJson .Values.oidc | sha256sum | quote }}
        {{- with $hub.podAnnotations }}{{ toYaml . | nindent 8 }}{{ end }}
    spec:
      {{- include "skillshub.pod" $id | nindent 6 }}
      {{- /* After the delay, requests get 20 seconds and jobs 10. */}}
      terminationGracePeriodSeconds: {{ add $hub.drainDelaySeconds 40 }}
      containers:
        - name: hub
          image: {{ required "set image to the hub's image, such as registry.example.com/skillshub:1" .Values.image | quote }}
          args:
            - serve
            - --listen=:8080
            - --metrics-listen=:9464
            - --log-format=json
            - --drain-delay={{ int $hub.drainDelaySeconds }}s
            {{- with include "skillshub.publicURL" . }}
            - {{ printf "--public-url=%s" . | quote }}
            {{- end }}
            {{- with $hub.trustedProxies }}
            - {{ join "," . | printf "--trusted-proxies=%s" | quote }}
            {{- end }}
            {{- with $hub.endpointAllow }}
            - {{ join "," . | printf "--endpoint-allow=%s" | quote }}
            {{- end }}
            {{- if $hub.requireAuth }}
            - --require-auth
            {{- end }}
            {{- if .Values.runner.enabled }}
            - --runner-url=http://{{ $name }}-runner:8081
            {{- end }}
            {{- if .Values.oidc.providers }}
            {{- $_ := include "skillshub.publicURL" . | required "oidc needs hub.publicURL or an ingress: the provider sends people back to it" }}
            - --oidc-config=/etc/skillshub/oidc.yaml
            {{- end }}
            {{- with $hub.extraArgs }}{{ toYaml . | nindent 12 }}{{ end }}
          env:
            - {name: HF_HOME, value: /tmp/huggingface}
            {{- include "skillshub.secret" (list "DATABASE_URL" $secrets.databaseURL) | indent 12 }}
            {{- include "skillshub.secret" (list "SKILLSHUB_ADMIN_TOKEN" $secrets.adminToken) | indent 12 }}
            {{- include "skillshub.secret" (list "SKILLSHUB_SECRET_KEY" $secrets.secretKey) | indent 12 }}
            {{- include "skillshub.secret" (list "SKILLSHUB_OIDC_CLIENT_SECRET" $secrets.oidcClientSecret) | indent 12 }}
            {{- include "skillshub.secret" (list "SKILLSHUB_EMBEDDING_API_KEY" $secrets.embeddingAPIKey) | indent 12 }}
            {{- if .Values.runner.enabled }}
            {{- include "skillshub.secret" (list "SKILLSHUB_RUNNER_SECRET" $secrets.runnerSecret) | indent 12 }}
            {{- end }}
            {{- with $hub.extraEnv }}{{ toYaml . | nindent 12 }}{{ end }}
          ports:
            - {name: http, containerPort: 8080}
            - {name: metrics, containerPort: 9464}
          {{- include "skillshub.probes" $hub.startupSeconds | nindent 10 }}
          resources: {{ toJson $hub.resources }}
          securityContext: {{- include "skillshub.restricted" . | nindent 12 }}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            {{- if .Values.oidc.providers }}
            - {name: oidc, mountPath: /etc/skillshub, readOnly: true}
            {{- end }}
            {{- with $hub.extraVolumeMounts }}{{ toYaml . | nindent 12 }}{{ end }}
      volumes:
        - {name: tmp, emptyDir: {}}
        {{- if .Values.oidc.providers }}
        - {name: oidc, configMap: {name: {{ $name }}-oidc}}
        {{- end }}
        {{- with $hub.extraVolumes }}{{ toYaml . | nindent 8 }}{{ end }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  labels: {{- include "skillshub.labels" $id | nindent 4 }}
  annotations: {{ toJson .Values.service.annotations }}
spec:
  type: {{ .Values.service.type }}
  selector: {{- include "skillshub.selector" $id | nindent 4 }}
  ports:
    - {name: http, port: {{ .Values.service.port }}, targetPort: http}
---
# Apart, so that a Service of the type LoadBalancer does not publish the metrics.
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}-metrics
  labels: {{- include "skillshub.labels" $id | nindent 4 }}
spec:
  clusterIP: None
  selector: {{- include "skillshub.selector" $id | nindent 4 }}
  ports:
    - {name: metrics, port: 9464, targetPort: metrics}
---
{{ include "skillshub.budget" (list . "hub" $name $hub.maxUnavailable) }}
{{- if .Values.oidc.providers }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}-oidc
  labels: {{- include "skillshub.labels" $id | nindent 4 }}
data:
  oidc.yaml: | {{- toYaml .Values.oidc | nindent 4 }}
{{- end }}
