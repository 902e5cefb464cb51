# shellcheck shell=bash
# The webhook with 5,000 Nodes watched: its memory, and a review that needs them. Try --help.

need_toolchain
need_pytest
need_registry
install_needs
build_release
OSFILTER=$root/build/release/bin/osfilter "$python" -m bench.reviews.nodes "$@"
