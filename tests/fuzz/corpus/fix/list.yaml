kind: List
items:
- kind: Pod
  metadata: {name: a, annotations: {osfilter/ignore: os-invalid}}
  spec:
    nodeSelector:
      beta.kubernetes.io/arch: amd64
    containers: &c
    - image: |
        a
- kind: Pod
  metadata: {ownerReferences: [{kind: Pod, name: a, controller: true}]}
  spec:
    containers: *c
