#include "cli/server/stack.h"

#include <stdatomic.h>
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

void lock_trimming_stack(pthread_mutex_t *lock)
{
    /* A few busy threads would only fault the pages in again. */
    const size_t few = 32;
    static atomic_size_t sleepers;

    if (pthread_mutex_trylock(lock) == 0)
        return;
    if (atomic_fetch_add(&sleepers, 1) >= few)
        stack_trim();
    pthread_mutex_lock(lock);
    atomic_fetch_sub(&sleepers, 1);
}
