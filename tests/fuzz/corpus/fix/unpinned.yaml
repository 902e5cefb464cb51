kind: Pod
spec: # one
  containers: [image: a]