#!/bin/sh
# Usage: from-help.sh PROGRAM OUTPUT AWK_ARGUMENT...
# Runs awk over the program's --help and that of each command, so that OUTPUT cannot drift from them.
# PROGRAM is a CMake list, which may start with an emulator.
set -eu
program=$1 output=$2
shift 2

run_program() (
    IFS=';'
    $program "$@"
)

help=$(run_program --help)
for command in $(printf '%s\n' "$help" | sed -n '/^Commands/,/^$/s/^  \([a-z][a-z-]*\) .*/\1/p'); do
    help=$(printf '%s\n' "$help" && run_program "$command" --help)
done
# A long flag has its help on the next line, and the scripts take a flag to be one line.
printf '%s\n' "$help" |
    awk '{ printf "%s%s", NR == 1 || /^        / ? "" : "\n", $0 } END { print "" }' |
    awk "$@" >"$output"
