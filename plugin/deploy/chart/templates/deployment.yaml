apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "osfilter.name" . }}
  {{- include "osfilter.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicaCount }}
  selector:
    matchLabels:
      {{- include "osfilter.selectorLabels" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "osfilter.labels" . | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      os:
        name: linux
      nodeSelector:
        {{- merge (dict "kubernetes.io/os" "linux") (.Values.nodeSelector | default dict) | toYaml | nindent 8 }}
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
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: webhook
          image: {{ print .Values.image.repository ":" (.Values.image.tag | default .Chart.AppVersion) | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - webhook
            - --listen=:{{ .Values.containerPort }}
            - --health-listen=:8080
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
          ports:
            - {name: https, containerPort: {{ .Values.containerPort }}}
            - {name: metrics, containerPort: 8080}
          livenessProbe:
            httpGet: {port: metrics, path: /healthz}
            timeoutSeconds: 5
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
      volumes:
        - name: tls
          secret:
            secretName: {{ include "osfilter.secretName" . }}
