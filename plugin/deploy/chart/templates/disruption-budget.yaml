{{- if include "osfilter.hasWebhook" . }}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "osfilter.name" . }}
  {{- include "osfilter.metadata" . | nindent 2 }}
spec:
  # Neither a lone replica nor a broken one may hold up a node's drain.
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "osfilter.selectorLabels" . | nindent 6 }}
{{- end }}
