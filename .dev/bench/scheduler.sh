# shellcheck shell=bash
# The real scheduler's pods a second, with and without the extender. Try --help.

# shellcheck source=.dev/lib/kubernetes.sh
source .dev/lib/kubernetes.sh
cluster_benchmark scheduler "$@"
