# shellcheck shell=bash
# What the webhook adds to a pod's creation on a real API server. Try --help.

# shellcheck source=.dev/lib/kubernetes.sh
source .dev/lib/kubernetes.sh
cluster_benchmark webhook "$@"
