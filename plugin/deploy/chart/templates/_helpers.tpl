{{/*
Webhooks are called in the order of their names. Ours always starts with "osfilter", and so comes
before EKS's vpc-resource-mutating-webhook, which needs to see the selector that we add.
*/}}
{{- define "osfilter.name" -}}
{{- $prefix := ternary "" "osfilter-" (hasPrefix "osfilter" .Release.Name) -}}
{{- print $prefix .Release.Name | replace "." "-" | trunc 63 | trimSuffix "-" -}}
{{- end }}

{{/* Empty where the scheduler is installed alone. */}}
{{- define "osfilter.hasWebhook" -}}
{{- if .Values.webhook.enabled }}true
{{- else if not .Values.scheduler.enabled }}
{{- fail "webhook.enabled and scheduler.enabled are both false, which leaves nothing to install" }}
{{- end }}
{{- end }}

{{- define "osfilter.host" -}}
{{ include "osfilter.name" . }}.{{ .Release.Namespace }}.svc
{{- end }}

{{/* Two names, so that neither Helm nor cert-manager meets a Secret that the other made. */}}
{{- define "osfilter.secretName" -}}
{{- $ours := print (include "osfilter.name" .) (.Values.certManager.enabled | ternary "-issued" "-tls") -}}
{{ .Values.tls.existingSecret | default $ours }}
{{- end }}

{{- define "osfilter.selectorLabels" -}}
app.kubernetes.io/name: osfilter
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "osfilter.labels" -}}
{{ include "osfilter.selectorLabels" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* All of a namespaced object's metadata but its name. */}}
{{- define "osfilter.metadata" -}}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "osfilter.labels" . | nindent 2 }}
{{- end }}

{{/* As YAML, and empty unless enabled. */}}
{{- define "osfilter.readImages" -}}
{{- if .Values.readImages.enabled }}{{ toYaml .Values.readImages }}{{ end -}}
{{- end }}

{{/* Empty where the webhook has no use for the Nodes, or may not have them. */}}
{{- define "osfilter.watchesNodes" -}}
{{- if and .Values.watchNodes (or (has "nodes" .Values.platforms) .Values.readImages.enabled) }}true{{ end -}}
{{- end }}

{{- define "osfilter.checkExistingSecret" -}}
{{- $secret := required "tls.caBundle needs tls.existingSecret" .Values.tls.existingSecret }}
{{- $_ := required "tls.existingSecret needs tls.caBundle" .Values.tls.caBundle }}
{{- if .Values.certManager.enabled }}
{{- fail "set tls.existingSecret or certManager.enabled, not both" }}
{{- end }}
{{- if eq $secret (print (include "osfilter.name" .) "-tls") }}
{{- fail (printf "tls.existingSecret cannot be %s, which Helm deletes once the chart stops making it: use a Secret of another name" $secret) }}
{{- end }}
{{- end }}

{{- define "osfilter.checkPlatforms" -}}
{{- if not (hasKey .Values "watchNodes") }}
{{- fail "these values lack the chart's defaults: in place of --reuse-values, give --reset-then-reuse-values" }}
{{- else if not .Values.platforms }}
{{- fail "platforms is empty: for those of the cluster's Nodes, give --set 'platforms={nodes}'" }}
{{- else if has "nodes" .Values.platforms }}
{{- if not .Values.watchNodes }}
{{- fail "watchNodes is false, so platforms cannot have the entry nodes: give the list, which 'kubectl osfilter nodes' prints" }}
{{- end }}
{{- else }}
{{- $os := .Values.defaultOS }}
{{- if and $os (not (contains (print "," $os "/") (print "," (join "," .Values.platforms) | lower))) }}
{{- fail (printf "defaultOS is %s, but platforms has no %s entry" $os $os) }}
{{- end }}
{{- end }}
{{- end }}
