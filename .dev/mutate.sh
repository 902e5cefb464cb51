# shellcheck shell=bash
# break each row of the rule and of the guess, and fail if the tests do not

need_toolchain
need_library check check
install_needs

# The breaking is done in a copy.
copy=build/mutate
rm -rf $copy
mkdir -p $copy
cp -R CMakeLists.txt include plugin tests $copy
cd $copy || exit
quietly cmake -S . -B build -DOSFILTER_PROGRAM=OFF -DCMAKE_BUILD_TYPE=Debug

tests=(test_rule test_guess test_images)

rebuild() {
    quietly cmake --build build --parallel "$(nproc)" --target "${tests[@]}"
}

tests_pass() {
    local test
    for test in "${tests[@]}"; do
        "build/tests/lib/$test" >/dev/null || return
    done
}

# mutate FILE FUNCTION: makes each of the function's conditions never hold, and then always.
mutate() {
    local lines line mutation
    lines=$(sed -n "/^[a-z].*[ *]$2(/,/^}/{/^    if (/=}" "$1")
    [[ $lines ]] || die "$1 has no conditions in $2()"
    for line in $lines; do
        for mutation in 'false \&\&' 'true ||'; do
            sed "${line}s/if (/&$mutation /" "$root/$1" >"$1"
            rebuild
            ! tests_pass || die "no test fails when $1:$line is $(sed -n "${line}s/^ *//p" "$1")"
        done
        echo "caught: $1:$line: $(sed -n "${line}s/^ *//p" "$root/$1")"
    done
    cp "$root/$1" "$1"
}

rebuild
tests_pass || die "the tests fail before anything is broken"
mutate plugin/lib/rule/rule.h judge
mutate plugin/lib/rule/guess.c guess_os
mutate plugin/lib/rule/guess.c reason_to_doubt
