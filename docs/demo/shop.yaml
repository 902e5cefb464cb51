apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  replicas: 6
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
        - name: web
          image: registry.example/web:1
          resources: {requests: {cpu: 1, memory: 1Gi}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: cart, namespace: shop}
spec:
  replicas: 4
  selector: {matchLabels: {app: cart}}
  template:
    metadata: {labels: {app: cart}}
    spec:
      nodeSelector:
        kubernetes.io/arch: amd64 # osfilter: from its images
      containers:
        - name: web
          image: registry.example/web:1
          resources: {requests: {cpu: 500m, memory: 512Mi}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: indexer, namespace: search}
spec:
  replicas: 4
  selector: {matchLabels: {app: indexer}}
  template:
    metadata: {labels: {app: indexer}}
    spec:
      containers:
        - name: web
          image: registry.example/web:1
          resources: {requests: {cpu: 2, memory: 4Gi}}
        - name: logship
          image: registry.example/logship:2
          resources: {requests: {cpu: 250m, memory: 64Mi}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: billing, namespace: payments}
spec:
  replicas: 4
  selector: {matchLabels: {app: billing}}
  template:
    metadata: {labels: {app: billing}}
    spec:
      containers:
        - name: billing
          image: registry.example/billing:1
          resources: {requests: {cpu: 500m, memory: 1Gi}}
        - name: logship
          image: registry.example/logship:2
          resources: {requests: {cpu: 250m, memory: 64Mi}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent, namespace: security}
spec:
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      tolerations: [{operator: Exists}]
      containers:
        - name: agent
          image: registry.example/agent:1
          resources: {requests: {cpu: 100m, memory: 128Mi}}
