# shellcheck shell=bash
# break each condition of the rule, the assessment and the pin policy, and fail if the tests do not

need_toolchain
need_library check check
install_needs

files=(rule/{rule.h,guess.c,doubt.c,platform_list.c,fit_table.c,assess.c,assumed_list.c,findings.c}
    rule/{remedy.c,stale_pin.c,refusal.c,pin_policy.c,node_demands.c,skipped_images.c,toleration.c,move.c} nodeset/survey.c)
# The quickest first, since a mutant ends at its first failure.
tests=(rule/{findings,remedies,stale_pin,settling,doubt,platform_list,rule,guess,images,skipped_images,move} nodeset/open_nodes
    protocol/{with_nodes,with_platforms,pod_updates,earlier_additions,daemon_sets,admission}
    protocol/{tolerations,own_terms,terraform,listed_images} rule/{assumed_list,assess,node_safety,platform_safety,pin_safety})
tests=("${tests[@]#*/}")

# In a copy, each condition can be made never or always to hold, by the variable MUTANT. So one
# build serves them all. A condition that only saves time says so in a comment, and is left alone.
copy=build/mutate
rm -rf $copy
mkdir -p $copy
cp -R CMakeLists.txt include plugin tests $copy
cd $copy || exit
cat >mutant.h <<'END'
char *getenv(const char *name);
static inline int mutant_says(const char *never, const char *always, int truth)
{
    const char *mutant = getenv("MUTANT");
    return __builtin_strcmp(mutant, never) != 0 && (truth || __builtin_strcmp(mutant, always) == 0);
}
#define mutable_if(place, ...) if (mutant_says(place " never", place " always", (__VA_ARGS__) && 1))
END
for file in "${files[@]}"; do
    awk -v file="$file" '
        /^ +(\} else )?if \(/ && !/saves time/ {
            print file ":" NR " never\n" file ":" NR " always" >>"mutants"
            sub(/if \(/, "mutable_if(\"" file ":" NR "\", ")
        }
        { print }' "$root/plugin/lib/$file" >"plugin/lib/$file"
done
quietly cmake -S . -B build -DOSFILTER_PROGRAM=OFF -DCMAKE_BUILD_TYPE=Debug \
    "-DCMAKE_C_FLAGS=-w -include $PWD/mutant.h"
quietly cmake --build build --parallel "$(nproc)" --target "${tests[@]/#/test_}"

# Prints the mutant if every test passes with it. A process for each row would take most of the time.
try_mutant() {
    local test
    for test in $all_tests; do
        { CK_FORK=no MUTANT=$1 timeout 300 "build/tests/lib/test_$test"; } &>/dev/null || return 0
    done
    echo "$1"
}
export -f try_mutant
export all_tests=${tests[*]}

[[ $(try_mutant none) ]] || die "the tests fail before anything is broken"
# shellcheck disable=SC2016
xargs -a mutants -d '\n' -n 1 -P "$(nproc)" bash -c 'try_mutant "$0"' >survivors
while IFS=': ' read -r file line holds; do
    say "no test fails if this $holds holds: $file:$line:$(sed -n "${line}s/^ */ /p" "$root/plugin/lib/$file")"
done <survivors
[[ ! -s survivors ]] || exit 1
say "the tests caught all $(wc -l <mutants) mutants"
