# Runs osfilter-scheduler in kube-scheduler's place. See docs/scheduler.md.
#
# The --config flag is here, and not in the ClusterConfiguration, so that it comes and goes with the
# image: a stock scheduler would not start with a plugin that it lacks.
spec:
  containers:
    - name: kube-scheduler
      # Built for this cluster's minor version. Its program has the name in kubeadm's `command`.
      image: OSFILTER_SCHEDULER_IMAGE
      # kubeadm puts its own flags in `command`, so these add to them.
      args:
        - --config=/etc/kubernetes/osfilter/scheduler-plugin-config.yaml
      volumeMounts:
        - name: osfilter-config
          mountPath: /etc/kubernetes/osfilter/scheduler-plugin-config.yaml
          readOnly: true
      securityContext:
        # Only root can read scheduler.conf.
        runAsUser: 0
        allowPrivilegeEscalation: false
        capabilities:
          drop: [ALL]
  volumes:
    - name: osfilter-config
      hostPath:
        path: /etc/kubernetes/osfilter/scheduler-plugin-config.yaml
        type: File
