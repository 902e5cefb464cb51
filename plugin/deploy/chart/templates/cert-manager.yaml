{{- if and (include "osfilter.hasWebhook" .) .Values.certManager.enabled }}
{{- $name := include "osfilter.name" . }}
{{- if not .Values.certManager.issuerRef }}
# A long-lived authority of our own, so that a renewal does not change the caBundle.
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: {{ $name }}-self-signed
  {{- include "osfilter.metadata" . | nindent 2 }}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: {{ $name }}-ca
  {{- include "osfilter.metadata" . | nindent 2 }}
spec:
  isCA: true
  commonName: osfilter-ca
  duration: 87600h
  secretName: {{ $name }}-ca
  issuerRef:
    name: {{ $name }}-self-signed
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: {{ $name }}
  {{- include "osfilter.metadata" . | nindent 2 }}
spec:
  ca:
    secretName: {{ $name }}-ca
---
{{- end }}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: {{ $name }}
  {{- include "osfilter.metadata" . | nindent 2 }}
spec:
  dnsNames:
    - {{ include "osfilter.host" . }}
  secretName: {{ include "osfilter.secretName" . }}
  issuerRef:
    {{- .Values.certManager.issuerRef | default (dict "name" $name) | toYaml | nindent 4 }}
{{- end }}
