/* Allocations that fail on demand. Linking test_faults sends a binary's own through here. */
#ifndef SUPPORT_ALLOCATIONS_H
#define SUPPORT_ALLOCATIONS_H

#include <stdatomic.h>
#include <stddef.h>

/* The test defines this, so that a library which it loads can share it. */
extern struct allocations {
    atomic_long asked;  /* so far */
    atomic_long doomed; /* the one of them that fails; 0 for none */
    atomic_long live;
} allocations;

void *failing_malloc(size_t size);
void *failing_calloc(size_t count, size_t size);
void *failing_realloc(void *old, size_t size);

#endif
