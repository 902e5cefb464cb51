# kube-scheduler's --config, with `osfilter extender` beside it. See docs/scheduler.md.
apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration

clientConnection:
  # With --config, the scheduler ignores its --kubeconfig flag. This is kubeadm's path.
  kubeconfig: /etc/kubernetes/scheduler.conf

# The scheduler samples nodes before it asks, and a sample may hold none of the right OS.
percentageOfNodesToScore: 100

profiles:
  - schedulerName: default-scheduler
    pluginConfig:
      - name: DefaultPreemption
        args:
          # Preemption takes a sample of its own.
          minCandidateNodesPercentage: 100

extenders:
  # The extender's default address. On loopback it needs no TLS.
  - urlPrefix: http://127.0.0.1:8888
    # Drops the nodes whose kubelet would refuse the pod.
    filterVerb: filter
    # A full node never reaches the filter, so without this its pods are evicted in vain.
    preemptVerb: preempt
    # Sends names. Whole nodes are far slower, and in 1.33 to 1.35 they all score as if idle.
    nodeCacheCapable: true
    # With true, any error passes every node. With false, the pod is tried again in seconds.
    ignorable: false
    # Well above the half second that the extender may wait for news of a node.
    httpTimeout: 5s
