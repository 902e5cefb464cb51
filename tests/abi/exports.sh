#!/usr/bin/env bash
# exports.sh READELF LIBRARY: the library exports just what the header declares, and asks little of
# its host.
set -euo pipefail
readelf=$1 library=$2

declared() {
    sed -n 's/^[a-z].*[ *]\(osfilter_[a-z0-9_]*\)(.*/\1/p' include/osfilter.h | sort
}

# symbols AWK_CONDITION, on a symbol's `section`
symbols() {
    "$readelf" --wide --dyn-syms "$library" |
        awk '{ section = $7 } $1 ~ /^[0-9]+:$/ && $5 != "LOCAL" && '"$1"' { print $8 }' |
        sed 's/@.*//' | sort
}

declared | grep -x osfilter_check
echo "The header against the version script:"
diff <(declared) <(grep -o 'osfilter_[a-z0-9_]*' plugin/lib/osfilter.map | sort)
echo "The header against the library:"
diff <(declared) <(symbols 'section != "UND" && section != "ABS"')

echo "Libraries other than libc and jansson:"
if "$readelf" --dynamic "$library" | grep NEEDED | grep -Ev '\[(libc\.|libjansson\.|ld-)'; then
    exit 1
fi

echo "Calls that do I/O, start threads, end the process or take over jansson's allocator:"
forbidden='(__)?(f?open(64)?|read|f?write|f?puts|v?f?printf|getenv|exit|abort|assert_fail)(_chk)?'
if symbols 'section == "UND"' | grep -Ex "$forbidden|pthread_.*|json_set_alloc_funcs"; then
    exit 1
fi
