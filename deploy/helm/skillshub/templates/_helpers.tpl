{{/* Cut to leave room for the longest suffix. */}}
{{- define "skillshub.name" -}}
{{- contains "skillshub" .Release.Name | ternary .Release.Name (printf "%s-skillshub" .Release.Name) | trunc 52 | trimSuffix "-" -}}
{{- end }}

{{/* These two take (list $ COMPONENT). */}}
{{- define "skillshub.selector" -}}
app.kubernetes.io/name: skillshub
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "skillshub.labels" -}}
{{ include "skillshub.selector" . }}
app.kubernetes.io/managed-by: {{ (first .).Release.Service }}
helm.sh/chart: skillshub-{{ (first .).Chart.Version }}
{{- end }}

{{/* Takes (list VARIABLE REFERENCE). */}}
{{- define "skillshub.secret" -}}
{{- if (last .).name }}
- name: {{ first . }}
  valueFrom:
    secretKeyRef: {{ toJson (last .) }}
{{- end }}
{{- end }}

{{- define "skillshub.publicURL" -}}
{{- if .Values.hub.publicURL -}}
{{ .Values.hub.publicURL }}
{{- else if .Values.ingress.enabled -}}
{{ empty .Values.ingress.tlsSecret | ternary "http" "https" }}://{{ .Values.ingress.host }}
{{- end }}
{{- end }}

{{/* What both kinds of pod share. Takes (list $ COMPONENT). */}}
{{- define "skillshub.pod" -}}
{{- $values := get (first .).Values (last .) -}}
automountServiceAccountToken: false
{{- /* A Service's variables would start with SKILLSHUB_, as settings do. */}}
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  fsGroup: 65532
  seccompProfile: {type: RuntimeDefault}
topologySpreadConstraints:
  - topologyKey: kubernetes.io/hostname
    maxSkew: 1
    whenUnsatisfiable: ScheduleAnyway
    labelSelector:
      matchLabels: {{- include "skillshub.selector" . | nindent 8 }}
imagePullSecrets: {{ toJson (first .).Values.imagePullSecrets }}
nodeSelector: {{ toJson $values.nodeSelector }}
tolerations: {{ toJson $values.tolerations }}
affinity: {{ toJson $values.affinity }}
{{- end }}

{{- define "skillshub.restricted" -}}
allowPrivilegeEscalation: false
readOnlyRootFilesystem: true
capabilities: {drop: [ALL]}
{{- end }}

{{/* Takes the seconds that a start may last. No probe depends on the database, so its outage restarts nothing. */}}
{{- define "skillshub.probes" -}}
startupProbe:
  httpGet: {path: /readyz, port: http}
  periodSeconds: 2
  timeoutSeconds: 2
  failureThreshold: {{ div . 2 }}
livenessProbe:
  httpGet: {path: /healthz, port: http}
  periodSeconds: 10
  timeoutSeconds: 5
  failureThreshold: 6
readinessProbe:
  httpGet: {path: /readyz, port: http}
  periodSeconds: 3
  timeoutSeconds: 3
  failureThreshold: 2
{{- end }}

{{/* Takes (list $ COMPONENT NAME MAX_UNAVAILABLE). */}}
{{- define "skillshub.budget" -}}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ index . 2 }}
  labels: {{- include "skillshub.labels" (slice . 0 2) | nindent 4 }}
spec:
  maxUnavailable: {{ index . 3 }}
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "skillshub.selector" (slice . 0 2) | nindent 6 }}
{{- end }}
