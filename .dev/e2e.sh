# shellcheck shell=bash
# test on real clusters: 1.34 and 1.29, K8S_BIN's, --newest or --real-nodes; the rest goes to pytest

# shellcheck source=.dev/lib/kubernetes.sh
source .dev/lib/kubernetes.sh
need_program unshare util-linux
need_program mount
need_program git
need_program curl
need_program pre-commit
need_registry
prepare_for_cluster

# Helm 4 comes with the Kubernetes programs. Helm 3 runs a post-renderer in another way.
HELM3=$(conda_tools helm-3 kubernetes-helm=3.19.0)/helm
# kubectl's own kustomize runs no program as a function.
KUSTOMIZE=$(conda_tools kustomize kustomize=5.8.1)/kustomize
ACTIONLINT=$(conda_tools actionlint actionlint=1.7.12)/actionlint
TOFU=$(conda_tools opentofu opentofu=1.11.5 terraform-provider-kubernetes=3.1.0)/tofu
export HELM3 KUSTOMIZE ACTIONLINT TOFU

run_tests() {
    export K8S_BIN
    build_scheduler_for_cluster
    say "testing against $("$K8S_BIN/kube-apiserver" --version)"
    (cd tests/e2e && "$python" -m pytest "$@")
}

if [[ ${1:-} == --newest ]]; then
    build_newest_kubernetes
    run_tests "${@:2}"
elif [[ ${1:-} == --real-nodes ]]; then
    # shellcheck source=.dev/lib/real_nodes.sh
    source .dev/lib/real_nodes.sh
    test_on_real_nodes "${@:2}"
elif [[ -n ${K8S_BIN:-} ]]; then
    run_tests "$@"
else
    for version in "${kubernetes_versions[@]}"; do
        K8S_BIN=$(kubernetes_bin "$version")
        run_tests "$@"
        # test_ci.py and test_terraform.py need these, and once is enough for them.
        unset ACTIONLINT TOFU
    done
fi
