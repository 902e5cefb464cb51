# shellcheck shell=bash
# The real scheduler with the plugin on and off; or with --in-process, the plugin against upstream's
# NodeAffinity. Try --help after either.

# shellcheck source=.dev/lib/kubernetes.sh
source .dev/lib/kubernetes.sh

if [[ ${1:-} == --in-process ]]; then
    need_toolchain
    install_needs
    build_release
    use_release "$default_release"
    module_go run "$root/bench/scheduler/main.go" "${@:2}"
else
    cluster_benchmark plugin "$@"
fi
