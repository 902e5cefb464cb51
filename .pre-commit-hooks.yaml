- id: osfilter-check
  name: osfilter check
  description: Finds Kubernetes workloads that could land on a platform that they cannot run on.
  language: system
  # Settings come from the repository's .osfilter.yaml. Only --fix belongs in `args`.
  entry: osfilter check --allow-empty --force-exclude
  types_or: [yaml, json]
  # One run sees all the staged files, and renders each overlay once.
  require_serial: true
  minimum_pre_commit_version: 2.9.0
