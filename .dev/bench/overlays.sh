# shellcheck shell=bash
# `osfilter check` on 200 overlays against `kubectl kustomize` on each in turn. Try --help.

# shellcheck source=.dev/lib/kubernetes.sh
source .dev/lib/kubernetes.sh
need_toolchain
need_pytest
install_needs
build_release
K8S_BIN=${K8S_BIN:-$(kubernetes_bin "${kubernetes_versions[0]}")}
PATH=$K8S_BIN:$PATH "$python" bench/check/overlays.py --osfilter build/release/bin/osfilter "$@"
