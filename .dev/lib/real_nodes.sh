# shellcheck shell=bash
# What `./dev e2e --real-nodes` needs: a QEMU guest of each architecture, and the images.

# shellcheck source=.dev/lib/images.sh
source .dev/lib/images.sh

# build_arm64_kubelet OUTPUT: of the release that the scheduler is built against.
build_arm64_kubelet() (
    use_release "$default_release"
    say "building the kubelet for arm64, which takes minutes the first time"
    # The module's own files lack what only the kubelet imports.
    cp "$go_module/go.mod" "$release_dir/kubelet.mod"
    cp "$go_module/go.sum" "$release_dir/kubelet.sum"
    # It needs no C, and without inlining it compiles sooner.
    # shellcheck disable=SC2317
    module_go() {
        GOARCH=arm64 CGO_ENABLED=0 go -C "$go_module" "$1" "${go_flags[@]}" -mod=mod \
            "-modfile=$release_dir/kubelet.mod" "-gcflags=all=-dwarf=false -l" "${@:2}"
    }
    build_programs "$1" k8s.io/kubernetes/cmd/kubelet
)

# make_guest ARCH: fills $cache/guest-ARCH, unless the same script already has.
make_guest() {
    local script=tests/real_nodes/make-guest.sh folder=$cache/guest-$1
    ! cmp -s "$script" "$folder/make-guest.sh" || return 0
    say "making a guest for $1"
    as_root rm -rf --one-file-system "$folder"
    quietly as_root env "DEBIAN_MIRROR=${DEBIAN_MIRROR:-}" "$script" "$1" "$folder"
    as_root cp "$script" "$folder/"
}

# test_on_real_nodes [PYTEST_ARGUMENT...]: after prepare_for_cluster.
test_on_real_nodes() {
    local tools kubelet=$cache/kubelet-$default_release-arm64
    need_image_tools
    need_program qemu-system-x86_64 qemu-system-x86
    need_program qemu-system-aarch64 qemu-system-arm
    need_package cpio e2fsprogs iproute2 kmod
    install_needs
    unpack_program containerd containerd
    tools=$(kubernetes_bin "${kubernetes_versions[0]}")
    [[ -f $kubelet ]] || build_arm64_kubelet "$kubelet"
    for_each_architecture make_guest
    make_work_folder
    build_images

    say "testing on real nodes, under emulation"
    # The network namespace has no route out, and every process ends with the PID namespace.
    as_root unshare --net --pid --mount-proc --kill-child env -i -C tests/real_nodes \
        PATH="$PATH:/usr/sbin:/sbin" HOME="$work" PYTHONDONTWRITEBYTECODE=1 \
        OSFILTER="$OSFILTER" K8S_BIN="$tools" IMAGES="$root/$layout" GUESTS="$cache" \
        KUBELET_AMD64="$tools/kubelet" KUBELET_ARM64="$kubelet" \
        timeout --foreground 1h "$python" -m pytest "$@"
}
