# shellcheck shell=bash
# fail under 98% of the library's branches or 95% of the program's lines

need_toolchain
need_library check check
need_program gcc
need_program gcovr
need_program unshare util-linux
need_program mount
need_program ip iproute2
need_pytest
need_registry
install_needs

out=build/coverage
build coverage -DCMAKE_C_COMPILER=gcc -DCMAKE_BUILD_TYPE=Debug \
    -DCMAKE_C_FLAGS="--coverage -fprofile-update=atomic"
find $out -name '*.gcda' -delete
# Replaying a corpus says nothing of whether the answers are right, so it does not count.
(cd $out && quietly ctest --parallel "$(nproc)" --output-on-failure --exclude-regex '^replay_')
say "running tests/cli"
OSFILTER=$root/$out/bin/osfilter quietly "$python" -m pytest tests/cli -m "not slow"

# report NAME GCOVR_ARGUMENT...
report() {
    echo "The $1, by line in $out/$1/index.html:"
    mkdir -p "$out/$1"
    gcovr $out/plugin --root . --txt - --html-details "$out/$1/index.html" "${@:2}" ||
        die "the tests cover too little of the $1"
}
report library --filter 'plugin/(lib|common)/' --branches --fail-under-branch 98
report program --filter plugin/cli/ --fail-under-line 95
