kind: Deployment
spec:
  template:
    spec: # the pod
      os: {name: windows}
      containers:
      - image: a
---
kind: Pod
spec:
  containers: [{image: a}]
  nodeSelector:
