# shellcheck shell=bash
# `kubectl osfilter` against `kubectl get`, on a real API server and at Kubernetes' limit. Try --help.

# shellcheck source=.dev/lib/kubernetes.sh
source .dev/lib/kubernetes.sh
cluster_benchmark live "$@"
