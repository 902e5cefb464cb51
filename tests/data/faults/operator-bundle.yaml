apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: store.v1
spec:
  install:
    strategy: deployment
    spec:
      deployments:
      - name: store-operator
        spec:
          selector:
            matchLabels:
              app: store-operator
          template:
            metadata:
              labels:
                app: store-operator
            spec:
              affinity:
                podAntiAffinity:
                  requiredDuringSchedulingIgnoredDuringExecution:
                  - topologyKey: kubernetes.io/hostname
                    labelSelector:
                      matchExpressions:
                      - key: kubernetes.io/os
                        operator: In
                        values:
                        - linux
              containers:
              - name: main
                image: registry.example/app:1
