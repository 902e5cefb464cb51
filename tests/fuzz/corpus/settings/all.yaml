# The cluster
default-os: linux
images: false
platforms: [linux/amd64, "linux/arm64"]
exclude:
  - old
  - deploy/*.json
