# shellcheck shell=bash
# The library in isolation. Arguments go to osfilter-bench; try --help.

build_bench
cd "$caller_dir" || exit
"$root/build/bench/bin/osfilter-bench" "$@"
