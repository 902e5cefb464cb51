/* Random numbers that are the same in every run, on every system. */
#ifndef SUPPORT_RANDOM_H
#define SUPPORT_RANDOM_H

#include <stdlib.h>

#include "common/compiler.h"

static inline void seed_random(int seed)
{
    srand48(seed);
}

static inline size_t random_below(size_t limit)
{
    return (size_t)(drand48() * (double)limit);
}

#define ONE_OF(array) ((array)[random_below(COUNT_OF(array))])

#endif
