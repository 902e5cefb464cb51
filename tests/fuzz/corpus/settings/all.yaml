# The cluster
default-os: linux
images: false
platforms: [linux/amd64, "linux/arm64"]
skip-image: ["example.com/new/*"]
exclude:
  - old
  - deploy/*.json
