apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata:
  name: win
handler: runhcs-wcow-process
scheduling:
  nodeSelector:
    kubernetes.io/os: windows
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: logs
spec:
  selector:
    matchLabels:
      app: logs
  template:
    metadata:
      labels:
        app: logs
    spec:
      runtimeClassName: win
      containers:
      - name: main
        image: registry.example/app:1
