apiVersion: v1
kind: Pod
metadata:
  name: pod-resources
spec:
  resources:
    limits:
      memory: 1Gi
  containers:
    - name: app
      image: registry.example/app:1
