# shellcheck shell=bash
# compare with Kubernetes' and containerd's own code: [VERSION...] [-pairs=N] [-seed=N] [-run=TEST]

# shellcheck source=.dev/lib/scheduler.sh
source .dev/lib/scheduler.sh

test_flags=()
versions=()
for argument; do
    if [[ $argument == -* ]]; then test_flags+=("$argument"); else versions+=("$argument"); fi
done
((${#versions[@]} > 0)) || versions=("$default_release" latest)

[[ $(uname -m) == x86_64 ]] || die "Wine runs the Windows handlers only on x86-64"
need_toolchain
need_library check check
need_package wine wine64
need_program x86_64-w64-mingw32-gcc gcc-mingw-w64-x86-64-win32
install_needs

build_release
build_test_tree test read_references

# With mscoree and mshtml off, Wine does not offer to download them.
export WINEPREFIX=$cache/wine WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml=
dll=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
if [[ ! -f $dll ]]; then
    say "making a Wine prefix"
    mkdir -p "$WINEPREFIX"
    quietly wine wineboot --init
    x86_64-w64-mingw32-gcc -shared -o "$dll" tests/upstream/wine/bcryptprimitives.c -ladvapi32
fi

source_of() {
    module_go list -m -f '{{.Dir}}' "$1"
}

for version in "${versions[@]}"; do
    use_release "$version" tests/upstream
    say "building the admission handlers of Kubernetes $release, which takes minutes the first time"
    build_programs "$release_dir/" ./admission
    # No other task compiles for Windows, and it is quicker without optimising.
    GOOS=windows quietly module_go build "-gcflags=all=-dwarf=false -N -l" -o "$release_dir/" ./admission
    ln -sf "$root"/build/{release/bin/osfilter,test/tests/upstream/read_references} "$release_dir/"
    [[ $release != "$default_release" ]] || lint_module tests/upstream

    module_go test -v -vet=off -count=1 -timeout=1h . "-programs=$release_dir" "-release=v$release" \
        "-kubernetes-source=$(source_of k8s.io/kubernetes)" "-api-source=$(source_of k8s.io/api)" \
        "${test_flags[@]}"
done
