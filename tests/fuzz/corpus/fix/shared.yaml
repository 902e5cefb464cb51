kind: List
items:
- kind: Pod
  spec: &s
    nodeSelector: &n {}
    containers: [{image: a, args: [010, "\L", ~]}]
- {kind: Job, spec: {template: {spec: {<<: *s, os: {name: windows}}}}}
- {kind: Set, spec: {workers: [{spec: *s}]}}
---
kind: Pod
spec: {nodeSelector: null, containers: [{image: a}]}
