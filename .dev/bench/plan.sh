# shellcheck shell=bash
# `osfilter plan` on dumps of up to 150,000 pods and 5,000 images, against `pods`. Try --help.

need_toolchain
need_pytest
need_package time
install_needs
build_release

OSFILTER=$root/build/release/bin/osfilter "$python" -m bench.pods.plan "$@"
