#!/usr/bin/env bash
# installed.sh CMAKE BUILD_DIR [EMULATOR...]: an installed program finds its own library, wherever it
# is moved, and through a symbolic link.
set -euo pipefail
scratch=$(realpath "$(mktemp -d)")
trap 'rm -rf "$scratch"' EXIT

DESTDIR=$scratch/stage "$1" --install "$2"
mv "$scratch/stage" "$scratch/moved"
ln -s "$(find "$scratch/moved" -type f -path '*bin/osfilter')" "$scratch/link"
env -u OSFILTER_PLUGIN "${@:3}" "$scratch/link" --version | grep -F "from $scratch/moved/"
find "$scratch/moved" -name osfilter.h | grep .

# The same holds for the kubectl plugin, whose help lists the library's rules.
ln -s "$(find "$scratch/moved" -name kubectl-osfilter)" "$scratch/"
env -u OSFILTER_PLUGIN "${@:3}" "$scratch/kubectl-osfilter" check --help | grep -F os-unpinned
