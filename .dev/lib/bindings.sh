# shellcheck shell=bash
# What the bindings' tests and their benchmark share.

need_languages() {
    need_toolchain
    need_pytest
    need_package python3-pip
    need_program go golang-go
    need_program cargo
}

# Installs into build/, and points each language's tools there.
install_for_bindings() {
    build_release
    rm -rf build/prefix
    quietly cmake --install build/release --prefix "$root/build/prefix"
    local found
    found=$(find "$root/build/prefix" -name osfilter.pc -printf %h)
    PKG_CONFIG_PATH=$found${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
    export PKG_CONFIG_PATH CARGO_TARGET_DIR=$root/build/cargo CARGO_NET_OFFLINE=true GOPROXY=off
    export GOFLAGS=-buildvcs=false
    unset OSFILTER_PLUGIN
}

# Builds build/wheel/*.whl, and installs it into build/python.
install_wheel() {
    say "building the wheel"
    rm -rf build/wheel build/python
    quietly "$python" -m pip wheel --no-index --wheel-dir build/wheel plugin/bindings/python
    quietly "$python" -m pip install --no-index --target build/python build/wheel/*.whl
}
