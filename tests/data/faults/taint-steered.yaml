apiVersion: apps/v1
kind: Deployment
metadata:
  name: latency
spec:
  selector:
    matchLabels:
      app: latency
  template:
    metadata:
      labels:
        app: latency
    spec:
      tolerations:
      - key: node.kubernetes.io/os
        operator: Equal
        value: win1809
        effect: NoSchedule
      containers:
      - name: main
        image: registry.example/sleeper:3
