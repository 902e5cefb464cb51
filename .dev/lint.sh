# shellcheck shell=bash
# check C, shell and Python with their linters; --fix formats them first

need_toolchain
need_program "${CXX:-c++}" g++
need_program git
need_program python3
need_program shellcheck
need_library check check
need_package libsimdjson-dev
# Each version formats a little differently, so one is named.
need_program clang-format-14
need_program clang-tidy-14
install_needs
PATH=$(conda_tools linters ruff=0.16.9 mypy=2.3.0):$PATH

sources() {
    git ls-files --cached --others --exclude-standard --deduplicate -- "$@" |
        while read -r file; do [[ ! -e $file ]] || echo "$file"; done
}

mapfile -t c_files < <(sources '*.c' '*.h' '*.cpp')
mapfile -t shell_files < <(sources dev .ci/run '*.sh')
mapfile -t python_sources < <(sources '*.py' ':!:tests/' ':!:*/tests/*')

if [[ ${1:-} == --fix ]]; then
    clang-format-14 -i "${c_files[@]}"
    ruff check --quiet --fix --exit-zero
    ruff format --quiet
fi

say "the rule's includes"
for file in plugin/lib/rule/*.[ch]; do
    ! "${CC:-cc}" -MM -I plugin -I include "$file" | grep -E 'common/(scanner|source|span)\.h|lib/json/' ||
        die "$file includes the JSON scanner, which the rule must not see"
done
say "the docs' links"
mapfile -t pages < <(sources '*.md')
python3 .dev/lib/links.py "${pages[@]}"
say "clang-format"
clang-format-14 --dry-run --Werror "${c_files[@]}"
say "shellcheck"
shellcheck --external-sources "${shell_files[@]}"
say "ruff and mypy"
ruff check --quiet
ruff format --quiet --check
((${#python_sources[@]} == 0)) || mypy "${python_sources[@]}"

configure lint -DOSFILTER_BENCH=ON -DCMAKE_BUILD_TYPE=Debug
say "clang-tidy"
sources '*.c' '*.cpp' | xargs -P "$(nproc)" -n 4 clang-tidy-14 --quiet -p build/lint \
    2> >(grep -v ' generated\.$' >&2)
