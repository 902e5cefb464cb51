# shellcheck shell=bash
# test both servers under ASan and TSan, then under load; arguments go to pytest

need_toolchain
need_pytest
install_needs

# Installing the package would start a Prometheus, so promtool is only taken out of it.
PATH=$PATH:$cache/promtool/usr/bin
if ! command -v promtool >/dev/null && command -v apt-get >/dev/null; then
    say "unpacking promtool"
    mkdir -p "$cache/promtool"
    quietly as_root apt-get update
    (cd "$cache/promtool" && quietly apt-get download prometheus && dpkg -x ./*.deb . && rm ./*.deb)
fi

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
test_servers servers-tsan threads "$@"

build_release
test_servers release slow "$@"
