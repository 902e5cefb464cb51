{{- if include "osfilter.hasWebhook" . }}
apiVersion: v1
kind: Service
metadata:
  name: {{ include "osfilter.name" . }}
  {{- include "osfilter.metadata" . | nindent 2 }}
spec:
  selector:
    {{- include "osfilter.selectorLabels" . | nindent 4 }}
  ports:
    - {name: https, port: 443, targetPort: https}
    - {name: metrics, port: 8080, targetPort: metrics}
{{- end }}
