apiVersion: apps/v1
kind: Deployment
metadata:
  name: burst
spec:
  selector:
    matchLabels:
      app: burst
  template:
    metadata:
      labels:
        app: burst
    spec:
      os:
        name: windows
      nodeSelector:
        type: virtual-kubelet
      tolerations:
      - key: virtual-kubelet.io/provider
        operator: Exists
      containers:
      - name: main
        image: registry.example/app:ltsc2022
