kind: Pod
spec:
  nodeSelector: # one
    "kubernetes.io/arch": 'amd64' # osfilter: from its images
  containers: [image: a]
---
kind: Pod
spec:
  containers: [image: a]
  nodeSelector: {a: b, kubernetes.io/arch: amd64} # two # osfilter: from its images
