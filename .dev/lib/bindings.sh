# shellcheck shell=bash
# What the bindings' tests and their benchmark share.

need_languages() {
    need_toolchain
    need_pytest
    need_package python3-pip python3-venv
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

# Makes a virtual environment of the tools, once. It keeps their wheels, so that pip needs no index
# to build the package.
install_wheel_tools() {
    local tools=$cache/wheel-tools
    local pins=(scikit-build-core==1.2.1 auditwheel==6.8.2 patchelf==0.19.3.0 build==1.6.1
        packaging==26.4 pathspec==1.1.1 pyelftools==0.33 pyproject-hooks==1.3.3)
    wheel_tools=$tools/bin
    export PIP_FIND_LINKS=$tools/wheels
    [[ $(cat "$tools/.pins" 2>/dev/null) != "${pins[*]}" ]] || return 0
    say "installing ${pins[*]}"
    rm -rf "$tools"
    quietly "$python" -m venv "$tools"
    quietly "$wheel_tools/pip" download --dest "$PIP_FIND_LINKS" "${pins[@]}"
    quietly "$wheel_tools/pip" install --no-index --no-compile "${pins[@]}"
    echo "${pins[*]}" >"$tools/.pins"
}

# The oldest Python that the package supports, and the wheels with which its pip builds the package.
install_oldest_python() {
    OLDEST_PYTHON=$(conda_tools python-3.9 python=3.9 pip)/python
    export OLDEST_PYTHON OLDEST_WHEELS=$cache/python-3.9/wheels
    [[ -d $OLDEST_WHEELS ]] ||
        quietly "$OLDEST_PYTHON" -m pip download --dest "$OLDEST_WHEELS" scikit-build-core==1.1.2
}

# Builds the manylinux wheel in build/wheel, by way of an sdist.
build_wheel() {
    install_wheel_tools
    say "building the wheel"
    rm -rf build/wheel build/sdist
    quietly "$wheel_tools/pyproject-build" --no-isolation --outdir build/sdist plugin/bindings/python
    PATH=$wheel_tools:$PATH quietly auditwheel repair --wheel-dir build/wheel build/sdist/*.whl
    has_wheel=true
}

# Installs that wheel into build/python.
install_wheel() {
    ${has_wheel:-false} || build_wheel
    rm -rf build/python
    quietly "$python" -m pip install --no-index --target build/python build/wheel/*.whl
}
