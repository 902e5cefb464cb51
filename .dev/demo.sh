# shellcheck shell=bash
# build, and watch osfilter keep sample pods off the wrong architecture and OS

need_toolchain
need_program python3
install_needs
build_release

# show TITLE STATUS COMMAND [ARGUMENT...]: fails unless osfilter exits with STATUS.
show() {
    local status=0
    printf '\n# %s\n$ osfilter %s\n' "$1" "${*:3}"
    "$root/build/release/bin/osfilter" "${@:3}" || status=$?
    ((status == $2)) || die "osfilter $3 exited with $status, and not $2"
}

cd docs/demo || exit

# A folder stands in for a registry, on loopback, so that the demo needs no network.
XDG_CACHE_HOME=$(mktemp -d)
export XDG_CACHE_HOME DOCKER_CONFIG=$XDG_CACHE_HOME REGISTRY_AUTH_FILE=/dev/null DOCKER_AUTH_CONFIG=
# Any other host would be reached through the proxy, and libcurl refuses this one's scheme.
export HTTPS_PROXY=offline://127.0.0.1:0 NO_PROXY=127.0.0.1 RES_OPTIONS=attempts:0
coproc registry { exec python3 -u -m http.server 0 --bind 127.0.0.1 --directory registry 2>/dev/null; }
registry_process=$!
trap 'kill "$registry_process"; rm -rf "$XDG_CACHE_HOME"' EXIT
read -r _ _ _ _ _ port _ <&"${registry[0]}"
images=(--registry-mirror "registry.example=http://127.0.0.1:$port")
platforms=(--platforms "linux/amd64,linux/arm64")

show "How much of a cluster can move to arm64, and what to rebuild first." 0 \
    plan --to linux/arm64 "${images[@]}" shop.yaml
show "An amd64 image, in a cluster that is about to get arm64 nodes." 1 \
    check "${platforms[@]}" "${images[@]}" billing.yaml
show "The same manifest, with the selector that it needs." 0 \
    pin "${platforms[@]}" "${images[@]}" billing.yaml
show "A Windows pod. The stock scheduler would bind it to any of these nodes." 0 \
    filter --images=false iis.yaml nodes.yaml
show "A pod that says nothing, judged by what its image is built for." 0 \
    filter "${images[@]}" plain.yaml nodes.yaml
