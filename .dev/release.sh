# shellcheck shell=bash
# fill build/dist with all that users install; the flags of image, --download-url URL; or --test

# shellcheck source=.dev/lib/packages.sh
source .dev/lib/packages.sh
# shellcheck source=.dev/lib/kubernetes.sh
source .dev/lib/kubernetes.sh

# The tests make a release, pushed to a registry of their own, and install each part of it.
test_release() {
    need_registry
    need_program unshare util-linux
    install_needs
    # Installed, this package would register itself with the kernel.
    unpack_program qemu-aarch64-static qemu-user-static
    need_go_for plugin/scheduler/go.mod
    KREW=$cache/krew/krew
    [[ -x $KREW ]] || GOBIN=${KREW%/*} quietly go install sigs.k8s.io/krew/cmd/krew@v0.4.3
    OLDEST_HOST=$(conda_tools glibc-2.34 sysroot_linux-64=2.34 libcurl gnutls)/..
    export K8S_BIN KREW OLDEST_HOST PATH
    ((EUID == 0)) || die "the tests install into roots of their own, so run them as root"
    "$python" -m pytest -c tests/release/pytest.ini -q "${@:-tests/release}"
}

download_url=
while [[ $# -gt 0 && $* != --test* ]]; do
    if [[ $1 == --download-url && ${2:-} =~ ^https?://[^\ \"]+$ ]]; then
        download_url=${2%/}/
    else
        read_image_flag "$1" "${2:-}" ||
            die "usage: ./dev release $image_usage [--download-url URL], or --test [PYTEST_ARGUMENT...]"
    fi
    shift 2
done

need_image_tools
need_pytest
need_package python3-pip python3-venv
need_program dpkg-shlibdeps dpkg-dev
need_program file
need_program patchelf
K8S_BIN=$(kubernetes_bin "${kubernetes_versions[0]}")
if [[ ${1:-} == --test ]]; then
    test_release "${@:2}"
    exit
fi
install_needs
PATH=$K8S_BIN:$(conda_tools syft syft=1.44.0):$PATH

make_work_folder
rm -rf "$dist"
build_images
mkdir -p "$dist"
make_wheel
say "packaging"
for architecture in "${architectures[@]}"; do
    make_tarball "$architecture"
    make_sbom osfilter "$architecture"
done
for architecture in "${scheduler_architectures[@]}"; do
    make_sbom osfilter-scheduler "$architecture"
done
make_debs
make_krew_manifest "$download_url"
make_chart
(cd "$dist" && sha256sum -- * >"$work/sums")
cp "$work/sums" "$dist/SHA256SUMS"
say "filled $dist"

if [[ $repository ]]; then
    push_images
    push_chart
fi
