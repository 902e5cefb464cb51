{{- /* All in one file, so that --show-only gives the whole scheduler. */}}
{{- if .Values.scheduler.enabled }}
{{- $values := .Values.scheduler }}
{{- $cluster := semver .Capabilities.KubeVersion.Version }}
{{- if lt $cluster.Minor 34 }}
{{- fail (printf "scheduler.enabled needs Kubernetes 1.34 or later, and this is %s" $cluster) }}
{{- end }}
{{- $name := printf "%s-scheduler" (include "osfilter.name" . | trunc 53 | trimSuffix "-") }}
{{- $repository := $values.image.repository | default (print .Values.image.repository "-scheduler") }}
{{- $tag := $values.image.tag | default (printf "%s-k8s1.%d" .Chart.AppVersion $cluster.Minor) }}
{{- $image := dict "chart" . "values" $values.image "reference" (print $repository ":" $tag) "assumed" (list "amd64") | include "osfilter.image" | fromYaml }}
{{- /* Another name than the webhook's, whose Service and budget would otherwise take these pods. */}}
{{- $selector := dict "app.kubernetes.io/name" "osfilter-scheduler" "app.kubernetes.io/instance" .Release.Name }}
{{- $labels := merge (dict) $selector (include "osfilter.labels" . | fromYaml) | toYaml }}
{{- $subjects := list (dict "kind" "ServiceAccount" "name" $name "namespace" .Release.Namespace) | toYaml }}
{{- $config := include "osfilter.schedulerConfig" (dict "Values" .Values "Release" .Release "lease" $name) }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- $labels | nindent 4 }}
{{- /* The cluster's own roles, which hold what its release of the scheduler needs. */}}
{{- range list "kube-scheduler" "volume-scheduler" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}:{{ $.Release.Namespace }}:{{ . }}
  labels:
    {{- $labels | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "system:{{ . }}"}
subjects:
  {{- $subjects | nindent 2 }}
{{- end }}
---
# To read the authorities by which it checks who asks for its metrics.
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $name }}:{{ .Release.Namespace }}
  namespace: kube-system
  labels:
    {{- $labels | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: extension-apiserver-authentication-reader
subjects:
  {{- $subjects | nindent 2 }}
---
# system:kube-scheduler may create any lease, but renew only the default scheduler's.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- $labels | nindent 4 }}
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [{{ $name }}]
    verbs: [get, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- $labels | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}}
subjects:
  {{- $subjects | nindent 2 }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- $labels | nindent 4 }}
data:
  config.yaml: |
    {{- $config | nindent 4 }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- $labels | nindent 4 }}
spec:
  replicas: {{ $values.replicaCount }}
  selector:
    matchLabels:
      {{- toYaml $selector | nindent 6 }}
  template:
    metadata:
      labels:
        {{- $labels | nindent 8 }}
      annotations:
        # The scheduler reads its configuration only at start-up.
        checksum/config: {{ sha256sum $config | quote }}
    spec:
      serviceAccountName: {{ $name }}
      os:
        name: linux
      nodeSelector:
        {{- merge (dict "kubernetes.io/os" "linux") (.Values.nodeSelector | default dict) | toYaml | nindent 8 }}
      {{- with $image.affinity }}
      affinity:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with .Values.tolerations }}
      tolerations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with .Values.priorityClassName }}
      priorityClassName: {{ quote . }}
      {{- end }}
      {{- with .Values.imagePullSecrets }}
      imagePullSecrets:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- toYaml $selector | nindent 14 }}
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: scheduler
          image: {{ quote $image.name }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - --config=/etc/osfilter/config.yaml
          ports:
            - {name: https, containerPort: 10259}
          livenessProbe:
            httpGet: {scheme: HTTPS, port: https, path: /livez}
            initialDelaySeconds: 10
            timeoutSeconds: 15
          readinessProbe:
            httpGet: {scheme: HTTPS, port: https, path: /readyz}
            timeoutSeconds: 15
          {{- with $values.resources }}
          resources:
            {{- toYaml . | nindent 12 }}
          {{- end }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: config, mountPath: /etc/osfilter, readOnly: true}
      volumes:
        - name: config
          configMap:
            name: {{ $name }}
{{- if .Values.networkPolicy.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- $labels | nindent 4 }}
spec:
  podSelector:
    matchLabels:
      {{- toYaml $selector | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 10259}]
      from: {{ .Values.networkPolicy.metricsFrom | default list | toJson }}
{{- end }}
{{- end }}
