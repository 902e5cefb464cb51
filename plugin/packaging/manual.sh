#!/bin/sh
# Usage: manual.sh PROGRAM VERSION OUTPUT
# Writes the man page from the program's --help and that of each command, so it cannot drift.
set -eu
program=$1

help=$("$program" --help)
for command in $(printf '%s\n' "$help" | sed -n '/^Commands/,/^$/s/^  \([a-z][a-z-]*\) .*/\1/p'); do
    help=$(printf '%s\n' "$help" && "$program" "$command" --help)
done
printf '%s\n' "$help" | awk -v version="$2" -f "$(dirname "$0")/manual.awk" >"$3"
