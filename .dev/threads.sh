# shellcheck shell=bash
# call each of the library's functions from several threads, under ThreadSanitizer

need_toolchain
need_library check check
install_needs

build_test_tree threads test_threads
while read -r function; do
    grep -q "$function(" tests/lib/threads.c || die "tests/lib/threads.c does not call $function"
done < <(grep -o 'osfilter_[a-z0-9_]*' plugin/lib/osfilter.map)
TSAN_OPTIONS=halt_on_error=1 build/threads/tests/lib/test_threads
