# shellcheck shell=bash
# build, and watch the library judge pods against a small mixed cluster

need_toolchain
need_program python3
install_needs
build_release

show() {
    printf '\n# %s\n$ osfilter filter %s\n' "$1" "${*:2}"
    "$root/build/release/bin/osfilter" filter "${@:2}"
}

cd docs/demo || exit

# A folder stands in for a registry, on loopback, so that the demo needs no network.
XDG_CACHE_HOME=$(mktemp -d)
export XDG_CACHE_HOME DOCKER_CONFIG=$XDG_CACHE_HOME REGISTRY_AUTH_FILE=/dev/null DOCKER_AUTH_CONFIG=
coproc registry { exec python3 -u -m http.server 0 --bind 127.0.0.1 --directory registry 2>/dev/null; }
registry_process=$!
trap 'kill "$registry_process"; rm -rf "$XDG_CACHE_HOME"' EXIT
read -r _ _ _ _ _ port _ <&"${registry[0]}"

show "A Windows pod. The stock scheduler would bind it to any of these nodes." iis.yaml nodes.yaml
show "A pod with the OS label, which the kubelet enforces too." labelled.yaml nodes.yaml
show "Sysctls are for Linux alone, even the safe ones." sysctls.yaml nodes.yaml
show "So are pod-level resources, from kubelet 1.34 on." pod-resources.yaml nodes.yaml
show "A Deployment that selects one Windows build." build-2022.yaml nodes.yaml
show "A pod that says nothing, under a guess." --default-os linux plain.yaml nodes.yaml
show "The same pod, judged by what its image is built for." \
    --images --registry-mirror "registry.example=http://127.0.0.1:$port" plain.yaml nodes.yaml
printf '\n$ osfilter --version\n'
"$root/build/release/bin/osfilter" --version
