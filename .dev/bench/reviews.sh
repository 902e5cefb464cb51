# shellcheck shell=bash
# The webhook: a review with cached images or --platforms, a burst of one image, and memory. Try --help.

need_toolchain
need_pytest
need_registry
install_needs
build_release
OSFILTER=$root/build/release/bin/osfilter "$python" -m bench.reviews.images "$@"
