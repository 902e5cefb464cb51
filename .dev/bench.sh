# shellcheck shell=bash
# run a benchmark: library (the default), arm64, extender, scheduler, plugin, webhook, reviews, nodes, peaks, ffi, live, check, images, overlays, pods, plan or ways

suite=library
if [[ ${1:-} =~ ^[a-z0-9]+$ && -f .dev/bench/$1.sh ]]; then
    suite=$1
    shift
fi

build_bench() {
    need_toolchain
    need_program "${CXX:-c++}" g++
    need_package libsimdjson-dev
    install_needs
    build bench -DBUILD_TESTING=OFF -DOSFILTER_BENCH=ON -DOSFILTER_WERROR=ON
}

# shellcheck source=/dev/null
source ".dev/bench/$suite.sh"
