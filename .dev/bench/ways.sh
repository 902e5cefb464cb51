# shellcheck shell=bash
# `pin`, `check` and each binding's assessment, each beside its floor. Try --help.

# shellcheck source=.dev/lib/workers.sh
source .dev/lib/workers.sh
quietly "${CC:-cc}" -O2 -o build/ffi/events bench/ways/events.c -lyaml
with_workers -m bench.ways.compare build/release/bin/osfilter build/ffi "$@"
