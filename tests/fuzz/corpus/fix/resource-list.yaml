apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- {apiVersion: batch/v1, kind: CronJob, metadata: {name: a.b, namespace: shop}, spec: {jobTemplate: {spec: {template: {spec: {containers: [{image: a}]}}}}}}
- {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{image: a}]}}
functionConfig:
  apiVersion: osfilter/v1
  kind: Pin
  spec: {images: false, platforms: [linux/amd64, linux/arm64]}
