# shellcheck shell=bash
# fail if the library breaks a released ABI; --record keeps the present one as released

need_toolchain
need_program "${CXX:-c++}" g++
need_program abidiff abigail-tools
need_program awk mawk
install_needs

build abi -DBUILD_TESTING=OFF -DOSFILTER_PROGRAM=OFF -DCMAKE_BUILD_TYPE=Debug -DCMAKE_INSTALL_LIBDIR=lib
out=build/abi
abidw --headers-dir include --drop-private-types --exported-interfaces-only --no-architecture \
    --no-corpus-path --no-comp-dir-path --no-elf-needed --no-show-locs --short-locs \
    --type-id-style hash --out-file $out/present.abi $out/lib/libosfilter.so.2

# layout RELEASE HEADER_FOLDER
layout() {
    awk -f tests/abi/layout.awk "$1/osfilter.h" | "${CC:-cc}" -I "$2" -o $out/layout -x c - &&
        $out/layout
}

for release in tests/abi/[0-9]*; do
    [[ -d $release || ${1:-} != --record ]] || break # the first record of a major version
    abidiff --no-added-syms --no-default-suppression --suppressions tests/abi/growth.abignore \
        "$release/libosfilter.abi" $out/present.abi || die "this breaks the functions of $release"
    layout "$release" "$release" >$out/released.txt
    layout "$release" include | diff $out/released.txt - ||
        die "this breaks the constants or structs of $release"
done

"${CXX:-c++}" -Wall -Wpedantic -Werror -I include -fsyntax-only tests/abi/header.cpp
say "the library keeps every released ABI"

if [[ ${1:-} == --record ]]; then
    version=$(sed -n 's/^#define OSFILTER_ABI_M[A-Z]* //p' include/osfilter.h | paste -sd.)
    [[ ! -e tests/abi/$version ]] ||
        die "tests/abi/$version exists: raise OSFILTER_ABI_MINOR, or delete it if it is unreleased"
    mkdir "tests/abi/$version"
    cp include/osfilter.h "tests/abi/$version/"
    cp $out/present.abi "tests/abi/$version/libosfilter.abi"
    say "recorded tests/abi/$version"
fi
