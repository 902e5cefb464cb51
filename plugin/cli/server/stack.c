#include "cli/server/stack.h"

#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

/* Not inlined, so that all that is in use lies above this frame or just below it. */
__attribute__((noinline)) void stack_trim(void)
{
    const uintptr_t deepest_calls = 64 << 10, still_in_use = 1 << 10;
    const uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE);
    char *end = (char *)__builtin_frame_address(0) - still_in_use;
    madvise(end - (uintptr_t)end % page - deepest_calls, deepest_calls, MADV_DONTNEED);
}
