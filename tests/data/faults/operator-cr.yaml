apiVersion: monitoring.coreos.com/v1
kind: Prometheus
metadata:
  name: metrics
spec:
  replicas: 2
  image: registry.example/metrics:2
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: operator
spec:
  selector:
    matchLabels:
      app: operator
  template:
    metadata:
      labels:
        app: operator
    spec:
      nodeSelector:
        kubernetes.io/os: linux
      containers:
      - name: main
        image: registry.example/app:1
