# Helm 4 takes a post-renderer only as a plugin. This one runs the osfilter that is on the PATH.
apiVersion: v1
type: postrenderer/v1
name: osfilter
version: 2.0.0
runtime: subprocess
runtimeConfig:
  platformCommand:
    - command: osfilter
      args: [pin]
