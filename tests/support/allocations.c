#include "support/allocations.h"

#include <errno.h>
#include <stdbool.h>

void *__real_malloc(size_t size), *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size);
void __real_free(void *old), __wrap_free(void *old);

/* Weak, since the program has wrappers of its own, which its test puts in front of these. */
void *__wrap_malloc(size_t size) __attribute__((weak, alias("failing_malloc")));
void *__wrap_calloc(size_t count, size_t size) __attribute__((weak, alias("failing_calloc")));
void *__wrap_realloc(void *old, size_t size) __attribute__((weak, alias("failing_realloc")));

static bool fails(void)
{
    if (++allocations.asked != allocations.doomed)
        return false;
    errno = ENOMEM;
    return true;
}

static void *counted(void *block)
{
    allocations.live += block != NULL;
    return block;
}

void *failing_malloc(size_t size)
{
    return fails() ? NULL : counted(__real_malloc(size));
}

void *failing_calloc(size_t count, size_t size)
{
    return fails() ? NULL : counted(__real_calloc(count, size));
}

void *failing_realloc(void *old, size_t size)
{
    if (!old)
        return failing_malloc(size);
    return fails() ? NULL : __real_realloc(old, size);
}

void __wrap_free(void *old)
{
    allocations.live -= old != NULL;
    __real_free(old);
}
