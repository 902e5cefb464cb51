# shellcheck shell=bash
# run the library's tests under qemu: built for arm64, and on older x86-64 processors

[[ $(uname -m) == x86_64 ]] || die "this emulates other processors on x86-64; here, run ./dev test"
need_toolchain
need_library check check
need_program aarch64-linux-gnu-gcc gcc-aarch64-linux-gnu
need_package libc6-dev-arm64-cross
need_program qemu-aarch64 qemu-user
install_needs

# Unpacks arm64 packages with a private copy of apt's lists, so that the system's stay as they are.
sysroot=$cache/arm64
if [[ ! -e $sysroot/.complete ]]; then
    say "fetching jansson and libcheck for arm64"
    rm -rf "$sysroot"
    mkdir -p "$sysroot/apt/partial"
    apt=(apt-get -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::State::status=/dev/null
        -o Dir::State::Lists="$sysroot/apt" -o Dir::Cache="$sysroot/apt")
    (cd "$sysroot/apt" && quietly "${apt[@]}" update &&
        quietly "${apt[@]}" download libjansson4 libjansson-dev check libsubunit0 libsubunit-dev) ||
        die "apt's sources must offer arm64 packages; on Ubuntu, add its ports archive"
    for package in "$sysroot"/apt/*.deb; do
        dpkg-deb --extract "$package" "$sysroot"
    done
    rm -rf "$sysroot/apt"
    touch "$sysroot/.complete"
fi

PKG_CONFIG_SYSROOT_DIR=$sysroot PKG_CONFIG_LIBDIR=$sysroot/usr/lib/aarch64-linux-gnu/pkgconfig \
    build arm64 -DOSFILTER_WERROR=ON -DOSFILTER_PROGRAM=OFF -DCMAKE_SYSTEM_NAME=Linux \
    -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc \
    -DCMAKE_CROSSCOMPILING_EMULATOR="qemu-aarch64;-L;/usr/aarch64-linux-gnu"
(cd build/arm64 && ctest --parallel "$(nproc)" --output-on-failure --no-tests=error "$@")

# The very files that run here must choose a path that an older processor has, or die of SIGILL.
build test -DOSFILTER_WERROR=ON
for choice in Nehalem:portable Haswell:avx2; do
    old_processor=(qemu-x86_64 -cpu "${choice%:*},check=off")
    "${old_processor[@]}" build/test/bin/osfilter --version | grep -E "vector path ${choice#*:}([^+]|$)"
    "${old_processor[@]}" build/test/tests/lib/test_cases
done
