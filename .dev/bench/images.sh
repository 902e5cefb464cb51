# shellcheck shell=bash
# `osfilter check` against skopeo on each image in turn. Try --help.

need_toolchain
need_pytest
need_program skopeo
install_needs
build_release
"$python" bench/check/images.py --osfilter build/release/bin/osfilter "$@"
