kind: RuntimeClass
metadata: {name: r}
scheduling: {nodeSelector: {a: b}}
---
kind: Pod
spec:
  runtimeClassName: r
  affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/arch, operator: In, values: [arm64]}]}]}}}
  containers:
  - image: a
    securityContext: {windowsOptions: {hostProcess: true}}
