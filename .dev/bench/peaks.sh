# shellcheck shell=bash
# The webhook's peak memory while reviews wait for a registry. Try --help.

need_toolchain
need_pytest
need_program ss iproute2
install_needs
build_release
OSFILTER=$root/build/release/bin/osfilter "$python" -m bench.reviews.peaks "$@"
