# shellcheck shell=bash
# build, and watch the library judge pods against a small mixed cluster

need_toolchain
install_needs
build_release

show() {
    printf '\n# %s\n$ osfilter filter %s\n' "$1" "${*:2}"
    "$root/build/release/bin/osfilter" filter "${@:2}"
}

cd docs/demo || exit
show "A Windows pod. The stock scheduler would bind it to any of these nodes." iis.yaml nodes.yaml
show "A pod with the OS label, which the kubelet enforces too." labelled.yaml nodes.yaml
show "Sysctls are for Linux alone, even the safe ones." sysctls.yaml nodes.yaml
show "So are pod-level resources, from kubelet 1.34 on." pod-resources.yaml nodes.yaml
show "A Deployment that selects one Windows build." build-2022.yaml nodes.yaml
show "A pod that says nothing, under a guess." --default-os linux plain.yaml nodes.yaml
printf '\n$ osfilter --version\n'
"$root/build/release/bin/osfilter" --version
