/* Times several ways of doing one piece of work, in turns, so that all meet the same machine. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include <jansson.h>
#include <stdbool.h>

#include "cli/util/loader.h"

struct bench {
    struct plugin lib;
    double seconds;   /* to spend on each side */
    const char *only; /* run just the work whose name has this in it; may be NULL */
    bool has_users_files;
    json_t *results;
    json_t *memory;
};

struct side {
    const char *name;
    void (*run)(void *state);
    void *state;
};

struct work {
    const char *name;
    size_t nodes;
    size_t bytes; /* 0 where throughput means nothing */
};

bool is_wanted(const struct bench *bench, const char *name);

/* Adds a result for each baseline. The first side is ours, and the list ends with `{ 0 }`. */
void measure(struct bench *bench, struct work work, const struct side *sides);

/* Ends the run: a figure for a wrong answer is worth nothing. */
_Noreturn void abandon(const char *work, const char *fault);

static inline void require(bool holds, const char *work, const char *fault)
{
    if (!holds)
        abandon(work, fault);
}

#endif
