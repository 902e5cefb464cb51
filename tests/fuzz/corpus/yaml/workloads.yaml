kind: CronJob
spec: {jobTemplate: {spec: {template: {spec: {containers: []}}}}}
---
---
kind: List
items:
- kind: Deployment
  spec: {template: {}}
...
