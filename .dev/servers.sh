# shellcheck shell=bash
# test both servers and the registry client under ASan and TSan, then under load; arguments go to pytest

need_toolchain
need_library check check
need_program unshare util-linux
need_program mount
need_program ip iproute2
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

# Or TSan would sleep for a second whenever a server exits.
export TSAN_OPTIONS=atexit_sleep_ms=20
for tree in sanitize threads; do
    build_test_tree $tree osfilter_program
    test_servers $tree "not slow" "$@"
done

build_release
test_servers release slow "$@"
