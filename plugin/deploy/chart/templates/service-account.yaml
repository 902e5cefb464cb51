{{- if include "osfilter.hasWebhook" . }}
{{- $name := include "osfilter.name" . }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  {{- include "osfilter.metadata" . | nindent 2 }}
  {{- with .Values.serviceAccount.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- $watchesNodes := include "osfilter.watchesNodes" . }}
{{- $readsSecrets := and .Values.readImages.enabled .Values.readImages.pullSecrets }}
{{- if or $watchesNodes $readsSecrets }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}-webhook
  labels:
    {{- include "osfilter.labels" . | nindent 4 }}
rules:
  {{- if $watchesNodes }}
  - apiGroups: [""]
    resources: [nodes]
    verbs: [list, watch]
  {{- end }}
  {{- if $readsSecrets }}
  # RBAC cannot tell a pull Secret from any other.
  - apiGroups: [""]
    resources: [secrets, serviceaccounts]
    verbs: [get]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}-webhook
  labels:
    {{- include "osfilter.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ $name }}-webhook
subjects:
  - kind: ServiceAccount
    name: {{ $name }}
    namespace: {{ .Release.Namespace | quote }}
{{- end }}
{{- end }}
