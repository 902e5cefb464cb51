# osfilter-scheduler's --config, for when it replaces kube-scheduler. See docs/scheduler.md.
apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration

clientConnection:
  # With --config, the scheduler ignores its --kubeconfig flag. This is kubeadm's path.
  kubeconfig: /etc/kubernetes/scheduler.conf

# Sampling stays at its default: the plugin sees every node before the scheduler takes a sample.

profiles:
  # The name that pods have unless they ask for another.
  - schedulerName: default-scheduler
    plugins:
      # Turns the plugin on, after all the stock ones.
      multiPoint:
        enabled:
          - name: OSFilter
      # Moves its filter to the front. The first rejection decides whether preemption tries a node.
      filter:
        enabled:
          - name: OSFilter
    pluginConfig:
      - name: OSFilter
        args:
          # linux or windows: the OS to assume for a pod that names none.
          defaultOS: ""
          # Node labels that say nothing of the OS, so that selecting on them does not stop that guess.
          neutralLabels: []
          # With true, it logs and counts, and rejects no node.
          dryRun: false
