# shellcheck shell=bash
# Filtering from Go, Rust and Python, beside the C call and a plain loop in each; try --help.

# shellcheck source=.dev/lib/workers.sh
source .dev/lib/workers.sh
with_workers bench/ffi/compare_languages.py build/ffi "$@"
