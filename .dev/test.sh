# shellcheck shell=bash
# run the C tests, optimised and then under ASan and UBSan; arguments go to ctest

need_toolchain
need_library check check
install_needs

for tree in test sanitize; do
    build_test_tree $tree all
    (cd "build/$tree" && ctest --parallel "$(nproc)" --output-on-failure --no-tests=error "$@")
done
