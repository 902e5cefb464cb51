# Runs the extender in kubeadm's scheduler pod. See docs/scheduler.md.
#
# The --config flag is here, and not in the ClusterConfiguration, so that the two come and go
# together: an upgrade without this patch leaves a stock scheduler, not one that waits for ever on
# an extender that is gone.
spec:
  containers:
    - name: kube-scheduler
      # kubeadm puts its own flags in `command`, so these add to them.
      args:
        - --config=/etc/kubernetes/osfilter/scheduler-config.yaml
      volumeMounts:
        - name: osfilter-config
          mountPath: /etc/kubernetes/osfilter/scheduler-config.yaml
          readOnly: true
    - name: osfilter
      # What you built from the Containerfile.
      image: OSFILTER_IMAGE
      args:
        - extender
        - --kubeconfig=/etc/kubernetes/scheduler.conf
      volumeMounts:
        # The scheduler's own volume: the one file, and not the folder with the cluster's keys.
        # The extender sees a renewal that rewrites the file, but not another file moved over it.
        - name: kubeconfig
          mountPath: /etc/kubernetes/scheduler.conf
          readOnly: true
      # The pod is on the host's network, where the kubelet can reach loopback.
      livenessProbe:
        httpGet: {host: 127.0.0.1, port: 8888, path: /healthz}
        timeoutSeconds: 5
      readinessProbe:
        httpGet: {host: 127.0.0.1, port: 8888, path: /readyz}
        timeoutSeconds: 5
      resources:
        requests: {cpu: 50m, memory: 32Mi}
      securityContext:
        # Only root can read scheduler.conf.
        runAsUser: 0
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities:
          drop: [ALL]
  volumes:
    - name: osfilter-config
      hostPath:
        path: /etc/kubernetes/osfilter/scheduler-config.yaml
        type: File
