{kind: Node, metadata: {name: lin, labels: {kubernetes.io/os: linux}}, status: {nodeInfo: {operatingSystem: linux, architecture: amd64, osImage: Ubuntu 22.04.5 LTS}}}
---
{kind: Node, metadata: {name: win, labels: {kubernetes.io/os: windows}}, status: {nodeInfo: {operatingSystem: windows, kernelVersion: 10.0.20348.1}}}
---
apiVersion: v1
kind: Pod
metadata:
  {namespace: shop, name: p, labels: {pod-template-hash: 5d9}, ownerReferences: [{kind: ReplicaSet, name: web-5d9, controller: true}]}
spec: {nodeName: win, containers: [{name: app, image: app}]}
status:
  phase: Pending
  containerStatuses:
  - name: app
    state: {waiting: {reason: ErrImagePull, message: "no match for platform in manifest \e[31m"}}
    lastState: {terminated: {reason: StartError, message: exec format error}}
---
apiVersion: v1
kind: Pod
metadata: {name: q, ownerReferences: [{kind: DaemonSet, name: ds, controller: true}]}
spec: {os: {name: windows}, nodeName: lin, containers: [{name: app, image: app}]}
status: {phase: Failed, reason: PodOSNotSupported, message: Pod was rejected}
---
apiVersion: v1
kind: Pod
metadata: {name: r}
spec: {nodeSelector: {kubernetes.io/os: Linux}, containers: [{name: app, image: app}]}
status: {phase: Pending, conditions: [{type: PodScheduled, status: "False", reason: Unschedulable, message: 0/2 nodes}]}
---
{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: ds}, spec: {template: {spec: {os: {name: windows}, hostPID: true, containers: [{name: app, image: app}]}}}}
