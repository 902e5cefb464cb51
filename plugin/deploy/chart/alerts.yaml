# A Prometheus rule file for the webhook and the extender. serviceMonitor.enabled installs it.
groups:
  - name: osfilter
    rules:
      - alert: OSFilterDown
        # With no pod there is no `up`. A job that is gone counts for a day, or while no other is left.
        expr: >-
          up{job=~".*osfilter.*"} == 0
          or (group by (job, namespace) (count_over_time(up{job=~".*osfilter.*"}[1d]))
          unless on (job, namespace) up{job=~".*osfilter.*"})
          or on () absent(up{job=~".*osfilter.*"})
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Scheduling has stopped, or pods go unpatched.
      - alert: OSFilterNodeCacheStale
        expr: osfilter_node_cache_age_seconds > 120
        labels: {severity: warning}
        annotations:
          summary: The extender or the webhook goes by old Nodes, or by none. Its log has the cause.
      - alert: OSFilterPlatformsAssumed
        expr: osfilter_webhook_platforms_assumed == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The webhook does not know the cluster's platforms, so some may be unguarded. Its log says why.
      - alert: OSFilterExtenderErrors
        expr: rate(osfilter_extender_answers_total{outcome="error"}[10m]) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Pods are being held back.
      - alert: OSFilterRequestsRefused
        expr: rate(osfilter_http_requests_total{route=~"/filter|/preempt|/mutate",code!="200"}[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: Requests are being refused.
      - alert: OSFilterWorkloadConflictOrUnreadable
        expr: increase(osfilter_webhook_reviews_total{outcome=~"conflict|unreadable"}[1h]) > 0
        labels: {severity: warning}
        annotations:
          summary: A workload can run nowhere, or was let through unread. The log names it.
      - alert: OSFilterImagesUnread
        expr: sum(rate(osfilter_webhook_images_total{outcome!="read"}[30m])) > 0.1 * sum(rate(osfilter_webhook_images_total[30m]))
        labels: {severity: warning}
        annotations:
          summary: Over a tenth of images are not judged. The log names each, with the cause.
      - alert: OSFilterRegistryUnusable
        expr: rate(osfilter_image_lookups_total{outcome=~"rate-limited|unreachable|bad-response|helper-failed"}[10m]) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: A registry cannot be used, though old answers may still hide that.
      - alert: OSFilterPullSecretsUnread
        expr: increase(osfilter_pull_secret_reads_total{outcome="failed"}[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: The webhook cannot reach the API server, or lacks the right to get Secrets.
      - alert: OSFilterLogLinesDropped
        expr: increase(osfilter_log_dropped_lines_total[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: Nothing reads the log, or its disk is full.
      - alert: OSFilterCertificateReloadFailed
        expr: osfilter_tls_reload_failed == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A renewed certificate is not in use.
      - alert: OSFilterCertificateExpiring
        expr: osfilter_tls_certificate_expiry_timestamp_seconds - time() < 14 * 86400
        labels: {severity: warning}
        annotations:
          summary: The certificate expires within two weeks.
