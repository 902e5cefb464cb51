# shellcheck shell=bash
# run the C tests, optimised and then under ASan and UBSan; arguments go to ctest

need_toolchain
need_library check check
install_needs

build test -DOSFILTER_WERROR=ON
build sanitize -DOSFILTER_WERROR=ON -DOSFILTER_SANITIZE=address,undefined -DCMAKE_BUILD_TYPE=Debug
for tree in test sanitize; do
    (cd "build/$tree" && ctest --parallel "$(nproc)" --output-on-failure --no-tests=error "$@")
done
