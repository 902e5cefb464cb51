# shellcheck shell=bash
# `osfilter check` against libyaml's bare parse. Arguments go to osfilter-bench-check; try --help.

build_bench
build/bench/bin/osfilter-bench-check "$@"
