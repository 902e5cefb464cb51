#include "cli/util/memory.h"

#include <jansson.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

void *__real_malloc(size_t size), *__wrap_malloc(size_t size);
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size), *__wrap_realloc(void *old, size_t size);
char *__wrap_strndup(const char *string, size_t most), *__wrap_strdup(const char *string);

static atomic_bool has_run_out;
static _Thread_local size_t own_failures;

void memory_watch(void)
{
    has_run_out = false;
    json_set_alloc_funcs(__wrap_malloc, free);
}

bool memory_has_run_out(void)
{
    return has_run_out;
}

size_t memory_failures(void)
{
    return own_failures;
}

osfilter_status memory_note(osfilter_status status)
{
    if (status == OSFILTER_ERROR_MEMORY) {
        has_run_out = true;
        own_failures++;
    }
    return status;
}

static void *noted(void *block)
{
    if (!block)
        memory_note(OSFILTER_ERROR_MEMORY);
    return block;
}

void *__wrap_malloc(size_t size)
{
    return noted(__real_malloc(size));
}

void *__wrap_calloc(size_t count, size_t size)
{
    return noted(__real_calloc(count, size));
}

void *__wrap_realloc(void *old, size_t size)
{
    return noted(__real_realloc(old, size));
}

char *__wrap_strndup(const char *string, size_t most)
{
    size_t len = strnlen(string, most);
    char *copy = __wrap_calloc(len + 1, 1);
    return copy ? memcpy(copy, string, len) : NULL;
}

char *__wrap_strdup(const char *string)
{
    return __wrap_strndup(string, strlen(string));
}
