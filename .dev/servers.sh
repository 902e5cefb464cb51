# shellcheck shell=bash
# test both servers and the registry client under ASan and TSan, then under load; arguments go to pytest

need_toolchain
need_pytest
need_registry
install_needs
unpack_program promtool prometheus

# test_servers TREE MARKERS [PYTEST_ARGUMENT...]
test_servers() {
    # pytest's status 5 means that the arguments left no test with these markers.
    OSFILTER=build/$1/bin/osfilter "$python" -m pytest -q tests/cli -m "$2" "${@:3}" ||
        (($? == 5 && $# > 2))
}

build servers-asan -DBUILD_TESTING=OFF -DCMAKE_BUILD_TYPE=RelWithDebInfo \
    -DOSFILTER_SANITIZE=address,undefined
test_servers servers-asan "not slow" "$@"

build servers-tsan -DBUILD_TESTING=OFF -DCMAKE_BUILD_TYPE=RelWithDebInfo -DOSFILTER_SANITIZE=thread
test_servers servers-tsan "not slow" "$@"

build_release
test_servers release slow "$@"
