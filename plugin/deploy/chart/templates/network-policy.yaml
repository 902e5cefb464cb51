{{- if and (include "osfilter.hasWebhook" .) .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "osfilter.name" . }}
  {{- include "osfilter.metadata" . | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "osfilter.selectorLabels" . | nindent 6 }}
  # Egress stays open: the API server's address is not known here, pods name any registry, and a mesh's
  # sidecar has calls of its own.
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: {{ .Values.containerPort }}}]
      from: {{ .Values.networkPolicy.webhookFrom | default list | toJson }}
    - ports: [{port: {{ .Values.metricsPort }}}]
      from: {{ .Values.networkPolicy.metricsFrom | default list | toJson }}
{{- end }}
