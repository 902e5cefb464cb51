{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: win}, scheduling: {nodeSelector: {kubernetes.io/os: windows}}}
---
# Source: chart/templates/app.yaml
apiVersion: example.test/v1
kind: App
metadata: {name: "a\u202e", annotations: {osfilter/ignore: "os-unpinned, other"}}
spec:
  worker:
    template:
      spec:
        runtimeClassName: win
        securityContext: {sysctls: [{name: a, value: "1"}]}
        containers: [{name: a, image: iis, lifecycle: {stopSignal: SIGHUP}}]
