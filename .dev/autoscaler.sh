# shellcheck shell=bash
# test the webhook with Karpenter, from zero nodes; the arguments go to pytest

# shellcheck source=.dev/lib/kubernetes.sh
source .dev/lib/kubernetes.sh
need_program unshare util-linux
need_program ip iproute2
need_registry
prepare_for_cluster
need_go_for tests/autoscaler/go.mod

K8S_BIN=${K8S_BIN:-$(kubernetes_bin "${kubernetes_versions[0]}")}
KARPENTER=$root/build/autoscaler/karpenter
say "building Karpenter, which takes minutes the first time"
CGO_ENABLED=0 quietly go -C tests/autoscaler build -trimpath "-gcflags=all=-dwarf=false -N -l" \
    -ldflags="-s -w" -o "$KARPENTER" sigs.k8s.io/karpenter/kwok
KARPENTER_SOURCE=$(go -C tests/autoscaler list -m -f '{{.Dir}}' sigs.k8s.io/karpenter)
export K8S_BIN KARPENTER KARPENTER_SOURCE

# Karpenter listens on every address, so it gets a network with nothing but loopback.
cd tests/e2e || exit
unshare --map-root-user --net sh -ec 'ip link set lo up; exec "$@"' sh \
    "$python" -m pytest test_autoscaler.py "$@"
