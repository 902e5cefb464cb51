{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, labels: {team: a}}, spec: {replicas: 3, template: {spec: {
  nodeSelector: {kubernetes.io/arch: amd64}, overhead: {cpu: 1500u}, resources: {limits: {memory: 1.5Gi}},
  initContainers: [{name: s, image: s, restartPolicy: Always, resources: {limits: {cpu: 0.5, memory: 12e6}}}],
  containers: [{name: a, image: a, resources: {requests: {cpu: 250m}}}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: p, ownerReferences: [{kind: Deployment, name: web, controller: true}]},
 spec: {nodeName: a, containers: [{name: a, image: a}]},
 status: {phase: Running, conditions: [{type: PodResizePending, reason: Infeasible}],
  containerStatuses: [{name: a, allocatedResources: {cpu: 2}, resources: {requests: {cpu: "1"}}}]}}
---
{apiVersion: a.b/v1, kind: Pool, spec: {groups: [{replicas: 2, template: {spec: {containers: [{image: a}]}}}]}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: default, labels: {team: b}}}
