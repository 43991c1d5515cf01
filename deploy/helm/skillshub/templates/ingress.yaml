{{- if .Values.ingress.enabled }}
{{- $ingress := .Values.ingress -}}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ include "skillshub.name" . }}
  labels: {{- include "skillshub.labels" (list . "hub") | nindent 4 }}
  annotations: {{ toJson $ingress.annotations }}
spec:
  {{- with $ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with $ingress.tlsSecret }}
  tls:
    - {secretName: {{ quote . }}, hosts: [{{ quote $ingress.host }}]}
  {{- end }}
  rules:
    - host: {{ required "set ingress.host to the hub's host name" $ingress.host | quote }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ include "skillshub.name" . }}
                port: {name: http}
{{- end }}
