# shellcheck shell=bash
# test and lint the bindings and the installation, or some of: python go rust install; or --generate

# shellcheck source=.dev/lib/bindings.sh
source .dev/lib/bindings.sh

check_python() {
    install_wheel
    PYTHONPATH=build/python "$python" -m pytest -q plugin/bindings/python/tests
}

check_go() {
    local module
    check_go_format plugin/bindings/go bench/ffi/go bench/extender/plain
    for module in plugin/bindings/go bench/ffi/go bench/extender/plain; do
        (cd "$module" && go vet ./...)
    done
    (cd plugin/bindings/go && go test -race -count=1 ./...)
}

check_rust() {
    local crate
    for crate in plugin/bindings/rust bench/ffi/rust; do
        (cd "$crate" && cargo fmt --check && cargo clippy --quiet --all-targets -- -D warnings)
    done
    (cd plugin/bindings/rust && cargo test --quiet)
}

check_install() {
    install_wheel
    install_oldest_python
    "$python" -m pytest -q tests/bindings
}

if [[ ${1:-} == --generate ]]; then
    need_program python3
    install_needs
    exec python3 plugin/bindings/generate.py
fi

parts=("$@")
((${#parts[@]} > 0)) || parts=(python go rust install)
for part in "${parts[@]}"; do
    declare -F "check_$part" >/dev/null ||
        die "no part is named $part: try python, go, rust or install"
done

need_languages
need_package python3-kubernetes python3-pexpect
need_program rustfmt
need_program cargo-clippy rust-clippy
need_program git
need_program file
need_program zsh
need_program fish
need_program dpkg-shlibdeps dpkg-dev
need_program groff groff-base
install_needs
install_for_bindings

for part in "${parts[@]}"; do
    say "$part"
    "check_$part"
done
