{{/* What the entries of the MutatingWebhookConfiguration have in common. */}}
{{- define "osfilter.webhookEntry" -}}
{{- $caBundle := .caBundle }}
{{- $objects := .objectSelector }}
{{- with .chart }}
{{- /* Our own pods must be able to start while none of them is running. */}}
{{- $namespaces := deepCopy (.Values.namespaceSelector | default dict) }}
{{- $notOurs := dict "key" "kubernetes.io/metadata.name" "operator" "NotIn" "values" (list .Release.Namespace) }}
{{- $_ := set $namespaces "matchExpressions" (append ($namespaces.matchExpressions | default list) $notOurs) -}}
admissionReviewVersions: [v1]
sideEffects: None
timeoutSeconds: {{ .Values.timeoutSeconds | default (empty .Values.readImages.enabled | ternary 2 5) }}
# A later webhook may add a gate, or a field that rules out an OS.
reinvocationPolicy: IfNeeded
clientConfig:
  service:
    namespace: {{ .Release.Namespace | quote }}
    name: {{ include "osfilter.name" . }}
    path: /mutate
  {{- with $caBundle }}
  caBundle: {{ . }}
  {{- end }}
namespaceSelector:
  {{- toYaml $namespaces | nindent 2 }}
{{- with $objects }}
objectSelector:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}
{{- end }}

{{/* A patched pod that is then labelled osfilter/skip still needs back what an update drops. */}}
{{- define "osfilter.podUpdateSelector" -}}
{{- $selector := deepCopy (.Values.objectSelector | default dict) }}
{{- $notSkipped := dict "key" "osfilter/skip" "operator" "DoesNotExist" }}
{{- $rest := without ($selector.matchExpressions | default list) $notSkipped }}
{{- $_ := unset $selector "matchExpressions" }}
{{- with $rest }}{{ $_ = set $selector "matchExpressions" . }}{{ end }}
{{- toJson $selector }}
{{- end }}

{{/* In CEL: the update lifts the last gate, or changes our record or a field that it names. */}}
{{- define "osfilter.podUpdateCondition" -}}
{{- $selector := "spec.?nodeSelector[?'kubernetes.io/os']" }}
{{- $terms := "spec.?affinity.?nodeAffinity.?requiredDuringSchedulingIgnoredDuringExecution" -}}
has(oldObject.spec.schedulingGates) && size(object.spec.?schedulingGates.orValue([])) == 0 &&
  !object.metadata.?labels[?'osfilter/skip'].hasValue() ||
['added-os', 'reason', 'excluded', 'added-arch', 'tolerated'].exists(name,
  object.metadata.?annotations[?('osfilter/' + name)] !=
  oldObject.metadata.?annotations[?('osfilter/' + name)]) ||
has(oldObject.metadata.annotations) && (
  'osfilter/added-os' in oldObject.metadata.annotations &&
    object.{{ $selector }} !=
    oldObject.{{ $selector }} ||
  'osfilter/excluded' in oldObject.metadata.annotations &&
    object.{{ $terms }} !=
    oldObject.{{ $terms }} ||
  'osfilter/added-arch' in oldObject.metadata.annotations &&
    object.spec.?nodeSelector[?'kubernetes.io/arch'] !=
    oldObject.spec.?nodeSelector[?'kubernetes.io/arch'] ||
  'osfilter/tolerated' in oldObject.metadata.annotations &&
    object.spec.?tolerations != oldObject.spec.?tolerations)
{{- end }}
