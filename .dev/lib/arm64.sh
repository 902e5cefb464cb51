# shellcheck shell=bash
# Building for arm64 on x86-64, and running the result. No emulator is registered with the kernel,
# and apt's own lists and architectures stay as they are.

arm64_packages=(check libcurl4-openssl-dev libgnutls28-dev libjansson-dev libmicrohttpd-dev
    libyaml-dev)
# Those packages and all that they depend on, unpacked.
arm64_sysroot=$cache/arm64
# "${run_arm64[@]}" PROGRAM [ARGUMENT...]
run_arm64=(qemu-aarch64 -cpu neoverse-n1 -L "$arm64_sysroot")

need_arm64_toolchain() {
    need_program make
    need_program cmake
    need_program pkg-config
    need_program aarch64-linux-gnu-gcc gcc-aarch64-linux-gnu
    need_program qemu-aarch64 qemu-user
}

# unpack_arm64 FOLDER PACKAGE...: with their dependencies. No package's scripts are run.
unpack_arm64() {
    local folder=$1 state=$1/.apt package
    shift
    local apt=(apt-get -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Debug::NoLocking=1
        -o Dir::State::status=/dev/null -o Dir::State="$state" -o Dir::Cache="$state")
    mkdir -p "$state"/{lists,archives}/partial
    { quietly "${apt[@]}" update &&
        quietly "${apt[@]}" install --download-only -y --no-install-recommends "$@"; } ||
        die "apt's sources must offer arm64 packages; on Ubuntu, add its ports archive"
    for package in "$state"/archives/*.deb; do
        dpkg-deb --extract "$package" "$folder"
    done
    rm -rf "$state"
}

make_arm64_sysroot() {
    local link
    [[ $(cat "$arm64_sysroot/.packages" 2>/dev/null) != "${arm64_packages[*]}" ]] || return 0
    say "fetching ${arm64_packages[*]} for arm64"
    rm -rf "$arm64_sysroot"
    unpack_arm64 "$arm64_sysroot" "${arm64_packages[@]}"
    # qemu looks for every path here first, so these would hide the machine's own.
    rm -rf "${arm64_sysroot:?}"/{bin,etc,sbin,usr/bin,usr/sbin,var}
    # An absolute link would lead to the machine's own libraries.
    find "$arm64_sysroot" -lname '/*' | while read -r link; do
        ln -sfnr "$arm64_sysroot$(readlink "$link")" "$link"
    done
    echo "${arm64_packages[*]}" >"$arm64_sysroot/.packages"
}

# build_arm64 NAME [CMAKE_ARGUMENT...]: as `build`. CMake runs what it builds through qemu.
build_arm64() {
    # A test may start the emulator with a PATH of its own.
    local emulator=("$(command -v "${run_arm64[0]}")" "${run_arm64[@]:1}")
    make_arm64_sysroot
    build "$@" -DCMAKE_TOOLCHAIN_FILE="$PWD/.dev/lib/arm64.cmake" -DCMAKE_SYSROOT="$arm64_sysroot" \
        -DCMAKE_CROSSCOMPILING_EMULATOR="$(IFS=';' && echo "${emulator[*]}")"
}
