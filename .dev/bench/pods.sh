# shellcheck shell=bash
# `osfilter pods` and `check` on one dump of a large cluster, against 1.2.0. Try --help.

need_toolchain
need_pytest
need_program git
need_package time
install_needs
build_release

baseline_commit=0256d62
baseline=$root/build/1.2.0
if git cat-file -e "$baseline_commit^{commit}" 2>/dev/null; then
    say "building 1.2.0"
    mkdir -p "$baseline"
    git archive "$baseline_commit" | tar -x -C "$baseline"
    quietly cmake -S "$baseline" -B "$baseline/build" -DCMAKE_BUILD_TYPE=Release -DBUILD_TESTING=OFF
    quietly cmake --build "$baseline/build" --parallel "$(nproc)"
    export OSFILTER_BASELINE=$baseline/build/bin/osfilter
else
    say "this checkout's history lacks 1.2.0, so there is no baseline"
fi
OSFILTER=$root/build/release/bin/osfilter "$python" -m bench.pods.compare "$@"
