{{/* scheduler-plugin-config.yaml gives the reason for each setting of the profile. */}}
{{- define "osfilter.schedulerConfig" -}}
apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
leaderElection:
  resourceNamespace: {{ .Release.Namespace | quote }}
  resourceName: {{ .lease }}
profiles:
  - schedulerName: {{ .Values.scheduler.name | quote }}
    plugins:
      multiPoint:
        enabled: [{name: OSFilter}]
      filter:
        enabled: [{name: OSFilter}]
    pluginConfig:
      - name: OSFilter
        args:
          defaultOS: {{ .Values.defaultOS | default "" | quote }}
          neutralLabels: {{ .Values.neutralLabels | default list | toJson }}
          dryRun: {{ .Values.dryRun | default false }}
{{- end }}
