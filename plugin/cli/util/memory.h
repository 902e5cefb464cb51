/* Counts the allocations that failed. The linker sends the program's own through here, so what was
 * worked out while one failed can be refused in one place, however small the missing piece. */
#ifndef CLI_UTIL_MEMORY_H
#define CLI_UTIL_MEMORY_H

#include <stdbool.h>
#include <stddef.h>

#include "osfilter.h"

/* Starts the count, and has it take in jansson's allocations. Call it before any other thread. */
void memory_watch(void);

/* For a command: whether any thread has had a failure. */
bool memory_has_run_out(void);

/* For a server: the calling thread's own count. Two readings that differ void the work between them,
 * and no other thread's. */
size_t memory_failures(void);

/* Counts a failure that a library reports. Returns `status`. */
osfilter_status memory_note(osfilter_status status);

#endif
