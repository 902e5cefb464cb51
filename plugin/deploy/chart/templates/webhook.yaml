{{- if include "osfilter.hasWebhook" . }}
{{- /* The Secret is in this file because it and the caBundle must come from one authority. */}}
{{- $name := include "osfilter.name" . }}
{{- $host := include "osfilter.host" . }}
{{- $tls := dict }}
{{- if or .Values.tls.existingSecret .Values.tls.caBundle }}
{{- include "osfilter.checkExistingSecret" . }}
{{- $tls = dict "ca.crt" (b64enc .Values.tls.caBundle) }}
{{- else if not .Values.certManager.enabled }}
{{- $tls = (lookup "v1" "Secret" .Release.Namespace (include "osfilter.secretName" .)).data | default dict }}
{{- if not (hasKey $tls "ca.crt") }}
{{- $ca := genCA "osfilter-ca" 3650 }}
{{- $pair := genSignedCert "osfilter" nil (list $host) 3650 $ca }}
{{- $tls = dict "ca.crt" (b64enc $ca.Cert) "tls.crt" (b64enc $pair.Cert) "tls.key" (b64enc $pair.Key) }}
{{- end }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "osfilter.secretName" . }}
  {{- include "osfilter.metadata" . | nindent 2 }}
type: kubernetes.io/tls
data:
  {{- toYaml $tls | nindent 2 }}
---
{{- end }}
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: {{ $name }}
  labels:
    {{- include "osfilter.labels" . | nindent 4 }}
  annotations:
    # Otherwise AKS rewrites the namespace selector.
    admissions.enforcer/disabled: "true"
    {{- if .Values.certManager.enabled }}
    cert-manager.io/inject-ca-from: {{ .Release.Namespace }}/{{ $name }}
    {{- end }}
webhooks:
  - name: {{ $host }}
    failurePolicy: {{ .Values.failurePolicy }}
    rules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [pods]
        operations: [CREATE]
      # Its controller picks the nodes from the template, before there is a pod to patch.
      - apiGroups: [apps]
        apiVersions: [v1]
        resources: [daemonsets]
        operations: [CREATE, UPDATE]
    {{- with .Values.matchConditions }}
    matchConditions:
      {{- toYaml . | nindent 6 }}
    {{- end }}
    {{- $entry := dict "chart" . "caBundle" (get $tls "ca.crt") "objectSelector" .Values.objectSelector }}
    {{- include "osfilter.webhookEntry" $entry | nindent 4 }}
  - name: pod-updates.{{ $host }}
    # A queue must be able to release its pods while the webhook is down.
    failurePolicy: Ignore
    rules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [pods]
        operations: [UPDATE]
    matchConditions:
      - name: osfilter/lifts-gates-or-drops-additions
        expression: |-
          {{- include "osfilter.podUpdateCondition" . | nindent 10 }}
      {{- with .Values.matchConditions }}
      {{- toYaml . | nindent 6 }}
      {{- end }}
    {{- $_ := set $entry "objectSelector" (include "osfilter.podUpdateSelector" . | fromJson) }}
    {{- include "osfilter.webhookEntry" $entry | nindent 4 }}
{{- end }}
