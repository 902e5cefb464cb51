apiVersion: v1
kind: Pod
metadata:
  name: labelled
  labels:
    kubernetes.io/os: linux
spec:
  containers:
    - name: app
      image: registry.example/app:1
