# shellcheck shell=bash
# `osfilter pods` against `osfilter check` on one dump of a large cluster. Try --help.

need_toolchain
need_pytest
install_needs
build_release
OSFILTER=$root/build/release/bin/osfilter "$python" -m bench.pods.compare "$@"
