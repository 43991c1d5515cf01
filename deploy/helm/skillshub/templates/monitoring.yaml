{{- $name := include "skillshub.name" . }}
{{- $monitoring := .Values.monitoring }}
{{- $labels := include "skillshub.labels" (list . "monitoring") | fromYaml }}
{{- range $component := .Values.runner.enabled | ternary (list "hub" "runner") (list "hub") }}
{{- if $monitoring.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ $name }}-{{ $component }}
  labels: {{- merge (dict) $monitoring.serviceMonitor.labels $labels | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels: {{- include "skillshub.selector" (list $ $component) | nindent 6 }}
  endpoints:
    - port: {{ eq $component "hub" | ternary "metrics" "http" }}
      interval: {{ $monitoring.serviceMonitor.interval }}
      # The alerts and the dashboard go by this name.
      relabelings:
        - {action: replace, targetLabel: job, replacement: {{ eq $component "hub" | ternary "skillshub" "skillshub-runner" }}}
{{- end }}
{{- end }}
{{- if $monitoring.prometheusRule.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ $name }}
  labels: {{- merge (dict) $monitoring.prometheusRule.labels $labels | toYaml | nindent 4 }}
{{- /* Each selector is narrowed to this namespace, so that another hub cannot hide this one's outage. */}}
{{- $rules := .Files.Get "files/alerts.yaml" | replace "{job=" (printf "{namespace=%q, job=" .Release.Namespace) | fromYaml }}
spec:
  groups:
    {{- range $rules.groups }}
    {{- if or $.Values.runner.enabled (ne .name "skillshub-runner") }}{{ list . | toYaml | nindent 4 }}{{ end }}
    {{- end }}
{{- end }}
{{- if $monitoring.dashboard.enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}-dashboard
  labels: {{- merge (dict) $monitoring.dashboard.labels $labels | toYaml | nindent 4 }}
data:
  skillshub.json: | {{- .Files.Get "files/dashboard.json" | nindent 4 }}
{{- end }}
