{{/*
As YAML: the `name` of a container's image, and the `affinity` that keeps its pod on the image's
architectures. It takes the `chart`, the image's `values`, its `reference` with a tag, the architectures
that are `assumed` if nothing tells them, and the pod's other `affinity`.
`./dev release --push` lists what it pushed in images.yaml.
*/}}
{{- define "osfilter.image" -}}
{{- $pushed := dict }}
{{- if not .values.digest }}
{{- $pushed = get (.chart.Files.Get "images.yaml" | fromYaml) .reference | default dict }}
{{- end }}
{{- $digest := .values.digest | default $pushed.digest }}
name: {{ list .reference $digest | compact | join "@" | quote }}

{{- $affinity := deepCopy (.affinity | default dict) }}
{{- $nodes := $affinity.nodeAffinity | default dict }}
{{- $required := $nodes.requiredDuringSchedulingIgnoredDuringExecution }}
{{- $architectures := .values.architectures | default $pushed.architectures }}
{{- /* Whoever selects an architecture knows their image better than our assumption does. */}}
{{- if not (list .chart.Values.nodeSelector $required | toJson | contains "kubernetes.io/arch") }}
{{- $architectures = $architectures | default .assumed }}
{{- end }}
{{- with $architectures }}
{{- $ours := dict "key" "kubernetes.io/arch" "operator" "In" "values" . }}
{{- $terms := ($required).nodeSelectorTerms | default (list (dict)) }}
{{- range $terms }}
{{- $_ := set . "matchExpressions" (append (.matchExpressions | default list) $ours) }}
{{- end }}
{{- $_ := set $nodes "requiredDuringSchedulingIgnoredDuringExecution" (dict "nodeSelectorTerms" $terms) }}
{{- $_ = set $affinity "nodeAffinity" $nodes }}
{{- end }}
affinity: {{ toJson $affinity }}
{{- end }}
