/* Runs a command's look-ups on several threads. */
#ifndef CLI_REGISTRY_SIDE_BY_SIDE_H
#define CLI_REGISTRY_SIDE_BY_SIDE_H

#include <stdbool.h>
#include <stddef.h>

/* Calls `read` for each index from `first` up to `end`, with a progress line that counts `things` if
 * standard error is a terminal. Complains if no thread starts. */
bool read_side_by_side(const char *things, size_t first, size_t end,
                       void (*read)(void *context, size_t index), void *context);

#endif
