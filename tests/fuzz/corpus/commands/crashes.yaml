{kind: Node, metadata: {name: amd, labels: {kubernetes.io/os: linux, kubernetes.io/arch: amd64}}, spec: {unschedulable: true}}
---
{kind: Node, metadata: {name: arm, labels: {kubernetes.io/os: linux, kubernetes.io/arch: arm64}}}
---
kind: Pod
metadata: {name: p, ownerReferences: [{kind: StatefulSet, name: web}]}
spec: {nodeName: arm}
status:
  containerStatuses:
  - name: app
    state: {terminated: {reason: Error, exitCode: 1, startedAt: "2026-01-01T00:00:00Z", finishedAt: "2026-01-01T00:00:01Z"}}
---
{kind: Pod, metadata: {name: q, ownerReferences: [{kind: StatefulSet, name: web}]}, spec: {nodeName: amd}, status: {phase: Running}}
---
kind: Pod
metadata: {name: r, annotations: {osfilter/excluded: kubernetes.io/arch=arm64}}
spec: {nodeSelector: {kubernetes.io/arch: amd64}, tolerations: [{key: os}]}
---
{kind: RuntimeClass, metadata: {name: c}, scheduling: {nodeSelector: {kubernetes.io/os: linux}}}
---
{kind: DaemonSet, metadata: {name: ds}, spec: {template: {spec: {runtimeClassName: c}}}}
