# shellcheck shell=bash
# The webhook's peak memory while reviews wait for a registry. Try --help.

need_toolchain
need_pytest
install_needs
build_release
OSFILTER=$root/build/release/bin/osfilter "$python" -m bench.reviews.peaks "$@"
