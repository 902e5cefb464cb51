# `kubeadm init` takes no --patches beside --config, so this goes in that file.
apiVersion: kubeadm.k8s.io/v1beta4 # v1beta3 before Kubernetes 1.31
kind: InitConfiguration
patches:
  directory: /etc/kubernetes/osfilter/patches
