# shellcheck shell=bash
# fuzz each parser, or those named, for $FUZZ_SECONDS (300) under ASan and UBSan

need_toolchain
need_library check check
need_program clang
need_package libclang-rt-dev
need_program llvm-symbolizer llvm
install_needs

configure fuzz -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=RelWithDebInfo \
    -DOSFILTER_SANITIZE=address,undefined,fuzzer-no-link
build_targets fuzz fuzzers

targets=("$@")
(($# > 0)) || mapfile -t targets < <(basename -s .c tests/fuzz/*.c)
for target in "${targets[@]}"; do
    [[ -f tests/fuzz/$target.c ]] || die "there is no fuzz target tests/fuzz/$target.c"
    # What a run learns is kept here for the next.
    grown=$cache/fuzz/$target
    mkdir -p "$grown" "tests/fuzz/corpus/$target"
    say "fuzzing $target"
    if ! "build/fuzz/tests/fuzz/fuzz_$target" -max_total_time="${FUZZ_SECONDS:-300}" -timeout=60 \
        -max_len=4096 -dict=tests/fuzz/words.dict -close_fd_mask=2 \
        -artifact_prefix="tests/fuzz/corpus/$target/" \
        "$grown" "tests/fuzz/corpus/$target" tests/data/wire 2>"$grown.log"; then
        grep -v '^#[0-9]' "$grown.log" | tail -n 60 >&2
        die "the failing input is in tests/fuzz/corpus/$target/: name it, and commit it with the fix"
    fi
    tail -n 1 "$grown.log"
done
