# shellcheck shell=bash
# Real Kubernetes programs, for the end-to-end tests and the cluster benchmarks.

# shellcheck source=.dev/lib/scheduler.sh
source .dev/lib/scheduler.sh

# The newest first.
# shellcheck disable=SC2034
kubernetes_versions=(1.34.3 1.29.4)

# kubernetes_bin VERSION: prints the folder of that version's programs, with etcd and helm.
kubernetes_bin() {
    conda_tools "kubernetes-$1" "kubernetes-server=$1" "kubernetes-client=$1" \
        etcd=3.4.16 kubernetes-helm=4.2.0
}

# Builds the newest control plane that the Go module proxy offers, and sets K8S_BIN to its folder.
# The tools beside it are conda-forge's.
build_newest_kubernetes() {
    local tools
    tools=$(kubernetes_bin "${kubernetes_versions[0]}")
    use_release latest
    K8S_BIN=$release_dir/bin
    say "building the control plane of Kubernetes $release, which takes long the first time"
    build_programs "$K8S_BIN/" k8s.io/kubernetes/cmd/kube-{apiserver,controller-manager,scheduler}
    ln -sf "$tools"/{etcd,helm,kubeadm,kubectl} "$K8S_BIN/"
}

# Exports OSFILTER_SCHEDULER for K8S_BIN's minor version, or unsets it if that is too old.
build_scheduler_for_cluster() {
    local version
    version=$("$K8S_BIN/kube-apiserver" --version | grep -o '1\.[0-9]*' | sed -n 1p)
    unset OSFILTER_SCHEDULER
    ! is_at_least "$version" 1.34 || build_scheduler "$version"
}

# Builds the program, and exports OSFILTER and an absolute K8S_BIN if the user gave one.
prepare_for_cluster() {
    need_toolchain
    need_pytest
    install_needs
    build_release
    export OSFILTER=$root/build/release/bin/osfilter
    if [[ -n ${K8S_BIN:-} ]]; then
        K8S_BIN=$(cd "$caller_dir" && realpath -e "$K8S_BIN") || die "K8S_BIN names no folder"
        export K8S_BIN
    fi
}

# cluster_benchmark NAME [ARGUMENT...]: runs bench/cluster/NAME.py.
cluster_benchmark() {
    prepare_for_cluster
    K8S_BIN=${K8S_BIN:-$(kubernetes_bin "${kubernetes_versions[0]}")}
    export K8S_BIN
    [[ $1 != plugin ]] || build_scheduler_for_cluster
    "$python" -m "bench.cluster.$1" "${@:2}"
}
