{{- if include "osfilter.hasWebhook" . }}
{{- $images := include "osfilter.readImages" . | fromYaml }}
{{- $metricsPort := .Values.metricsPort | int }}
{{- if eq $metricsPort (int .Values.containerPort) }}
{{- fail "containerPort and metricsPort must differ" }}
{{- end }}
{{- include "osfilter.checkPlatforms" . }}
{{- if and .Values.tolerateArch (not $images) }}
{{- fail "tolerateArch needs readImages.enabled: only a pod whose images are read gets the toleration" }}
{{- end }}
{{- $watchesNodes := include "osfilter.watchesNodes" . }}
{{- $reference := print .Values.image.repository ":" (.Values.image.tag | default .Chart.AppVersion) }}
{{- $image := dict "chart" . "values" .Values.image "reference" $reference "assumed" (list "amd64" "arm64") "affinity" .Values.affinity | include "osfilter.image" | fromYaml }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "osfilter.name" . }}
  {{- include "osfilter.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicaCount }}
  {{- if .Values.hostNetwork }}
  # A new pod may find no node with the ports free until an old one has gone.
  strategy:
    rollingUpdate: {maxUnavailable: 1}
  {{- end }}
  selector:
    matchLabels:
      {{- include "osfilter.selectorLabels" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "osfilter.labels" . | fromYaml) (.Values.podLabels | default dict) | toYaml | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      os:
        name: linux
      nodeSelector:
        {{- merge (dict "kubernetes.io/os" "linux") (.Values.nodeSelector | default dict) | toYaml | nindent 8 }}
      {{- with $image.affinity }}
      affinity:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- if .Values.hostNetwork }}
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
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
              {{- include "osfilter.selectorLabels" . | nindent 14 }}
      serviceAccountName: {{ include "osfilter.name" . }}
      automountServiceAccountToken: {{ or $watchesNodes $images.pullSecrets | empty | not }}
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: webhook
          image: {{ quote $image.name }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - webhook
            - --listen=:{{ .Values.containerPort }}
            - --health-listen=:{{ $metricsPort }}
            - --tls-cert=/etc/osfilter/tls/tls.crt
            - --tls-key=/etc/osfilter/tls/tls.key
            {{- if .Values.dryRun }}
            - --dry-run
            {{- end }}
            {{- if .Values.denyConflicts }}
            - --deny-conflicts
            {{- end }}
            {{- with .Values.defaultOS }}
            - --default-os={{ . }}
            {{- end }}
            {{- range .Values.neutralLabels }}
            - {{ print "--neutral-label=" . | quote }}
            {{- end }}
            - {{ print "--platforms=" (join "," .Values.platforms) | quote }}
            {{- if not $watchesNodes }}
            - --watch-nodes=false
            {{- end }}
            {{- range .Values.tolerateArch }}
            - --tolerate-arch={{ . }}
            {{- end }}
            {{- with $images }}
            {{- if .trustSingleManifests }}
            - --trust-single-manifests
            {{- end }}
            {{- range .skipImages }}
            - {{ print "--skip-image=" . | quote }}
            {{- end }}
            {{- range .allowedRegistries }}
            - {{ print "--allow-registry=" . | quote }}
            {{- end }}
            {{- range $host, $url := .mirrors }}
            - {{ print "--registry-mirror=" $host "=" $url | quote }}
            {{- end }}
            {{- if .pullSecrets }}
            - --pull-secrets
            {{- end }}
            {{- if .configSecret }}
            - --registry-config=/etc/osfilter/registry-config/.dockerconfigjson
            {{- end }}
            {{- if .caConfigMap }}
            - --registry-ca=/etc/osfilter/registry-ca/ca.crt
            {{- end }}
            {{- with .tagTTLSeconds }}
            - --tag-ttl={{ int . }}
            {{- end }}
            {{- else }}
            - --images=false
            {{- end }}
          {{- with .Values.env }}
          env:
            {{- toYaml . | nindent 12 }}
          {{- end }}
          ports:
            - {name: https, containerPort: {{ .Values.containerPort }}}
            - {name: metrics, containerPort: {{ $metricsPort }}}
          livenessProbe:
            httpGet: {port: metrics, path: /healthz}
            timeoutSeconds: 5
            # A replica that is short of CPU in a burst answers late, and a restart empties its cache.
            failureThreshold: 12
          # With the entry `nodes`, not before the first list of Nodes.
          readinessProbe:
            httpGet: {port: metrics, path: /readyz}
            periodSeconds: 5
            timeoutSeconds: 5
          lifecycle:
            # SIGTERM closes the port at once, so the Service gets time to drop the pod first.
            # The built-in sleep action is off in 1.29.
            preStop:
              exec:
                command: [sleep, "5"]
          {{- with .Values.resources }}
          resources:
            {{- toYaml . | nindent 12 }}
          {{- end }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: tls, mountPath: /etc/osfilter/tls, readOnly: true}
            {{- if $images.configSecret }}
            - {name: registry-config, mountPath: /etc/osfilter/registry-config, readOnly: true}
            {{- end }}
            {{- if $images.caConfigMap }}
            - {name: registry-ca, mountPath: /etc/osfilter/registry-ca, readOnly: true}
            {{- end }}
      volumes:
        - name: tls
          secret:
            secretName: {{ include "osfilter.secretName" . | quote }}
        {{- with $images.configSecret }}
        - name: registry-config
          secret:
            secretName: {{ quote . }}
        {{- end }}
        {{- with $images.caConfigMap }}
        - name: registry-ca
          configMap:
            name: {{ quote . }}
        {{- end }}
{{- end }}
