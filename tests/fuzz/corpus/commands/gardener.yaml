{kind: Node, metadata: {name: a, labels: {node.gardener.cloud/machine-name: m}}, status: {nodeInfo: {operatingSystem: linux, osImage: Garden Linux 934.8}}}
---
{apiVersion: machine.sapcloud.io/v1alpha1, kind: Machine, metadata: {name: m, labels: {node: a}}, spec: {class: {name: c}}}
---
{apiVersion: machine.sapcloud.io/v1alpha1, kind: MachineClass, metadata: {name: c, labels: {operatingSystemName: gardenlinux, operatingSystemVersion: 934.8.0}}}
---
apiVersion: core.gardener.cloud/v1beta1
kind: CloudProfile
spec:
  machineImages:
  - name: gardenlinux
    versions:
    - {version: 934.8.0, classification: deprecated, expirationDate: "2025-01-31T23:59:59Z"}
    - {version: 1443.3.0, lifecycle: [{classification: supported, startTime: "2025-01-01T00:00:00Z"}]}
