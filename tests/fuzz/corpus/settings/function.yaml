apiVersion: config.kubernetes.io/v1
kind: ResourceList
items: []
functionConfig:
  apiVersion: osfilter/v1
  kind: Pin
  metadata: {name: a}
  spec: {default-os: linux, images: true, platforms: [linux/amd64, "linux/arm64"]}
