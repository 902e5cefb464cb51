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

# The kubectl plugin would start the program without the emulator.
(($# == 2)) || exit 0

# The plugin finds the program beside it, which is not on the PATH. kubectl is a stand-in here.
mkdir "$scratch/tools"
printf '#!/bin/sh\necho "--- {kind: Node, metadata: {name: n1, labels: {kubernetes.io/os: linux}}}"\n' \
    >"$scratch/tools/kubectl"
chmod +x "$scratch/tools/kubectl"
ln -s "$(find "$scratch/moved" -name kubectl-osfilter)" "$scratch/tools/"
PATH=$scratch/tools:$PATH kubectl-osfilter nodes -o json >"$scratch/report" || (($? == 1))
grep '"n1"' "$scratch/report"
