# shellcheck shell=bash
# The instructions that the NEON path takes under qemu, beside the portable path's and simdjson's.

# shellcheck source=.dev/lib/arm64.sh
source .dev/lib/arm64.sh

need_toolchain
need_arm64_toolchain
need_program aarch64-linux-gnu-g++ g++-aarch64-linux-gnu
install_needs

make_arm64_sysroot
simdjson=$arm64_sysroot/opt/simdjson
simdjson_package=$simdjson/usr/lib/aarch64-linux-gnu/cmake/simdjson
[[ -d $simdjson_package ]] || unpack_arm64 "$simdjson" libsimdjson-dev
build_arm64 arm64-bench -DBUILD_TESTING=OFF -DOSFILTER_BENCH=ON -Dsimdjson_DIR="$simdjson_package"
build_arm64 arm64-portable -DBUILD_TESTING=OFF -DOSFILTER_PROGRAM=OFF \
    -DCMAKE_C_FLAGS=-DOSFILTER_PORTABLE

tree=$PWD/build/arm64-bench
quietly "${CC:-cc}" -O2 -shared -fPIC -o "$tree/counter.so" bench/arm64/counter.c
truncate --size 8 "$tree/counter"
INSTRUCTION_COUNTER=$tree/counter "${run_arm64[@]}" -plugin "$tree/counter.so" \
    "$tree/bin/osfilter-bench-arm64" build/arm64-portable/lib/libosfilter.so
