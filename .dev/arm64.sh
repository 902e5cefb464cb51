# shellcheck shell=bash
# run the C tests under qemu, built for arm64, and some on older x86-64 processors

# shellcheck source=.dev/lib/arm64.sh
source .dev/lib/arm64.sh

[[ $(uname -m) == x86_64 ]] || die "this emulates other processors on x86-64; here, run ./dev test"
need_toolchain
need_library check check
need_arm64_toolchain
install_needs

build_arm64 arm64 -DOSFILTER_WERROR=ON -DBUILD_TESTING=ON
# Failing each allocation in turn takes minutes here, and shows nothing of the processor.
(cd build/arm64 && ctest --parallel "$(nproc)" --output-on-failure --no-tests=error \
    --exclude-regex '^program_allocations$' "$@")

# The very files that run here must choose a path that an older processor has, or die of SIGILL.
build_test_tree test osfilter_program test_cases
for choice in Nehalem:portable Haswell:avx2; do
    old_processor=(qemu-x86_64 -cpu "${choice%:*},check=off")
    "${old_processor[@]}" build/test/bin/osfilter --version | grep -E "vector path ${choice#*:}([^+]|$)"
    "${old_processor[@]}" build/test/tests/lib/test_cases
done
