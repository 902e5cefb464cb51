/* The tokens of a stretch of JSON, and where each object and list in it ends. A source that lies in
 * an outline is not tokenized again, and a scanner skips any part of it in one step. So to look up a
 * member costs as much as its object has keys, however much lies under them. */
#ifndef COMMON_OUTLINE_H
#define COMMON_OUTLINE_H

#include "common/source.h"
#include "common/tokenizer.h"

enum {
    LONGEST_OUTLINED = UINT16_MAX
};

struct outline {
    const char *base;
    struct tokenizer tokenizer; /* as it stands at the end */
    size_t count;
    uint16_t *opener_at; /* by the offset of a { or [, its index in `tokens` */
    uint16_t *closer_of; /* by that index, the index of its } or ] */
    uint16_t tokens[];   /* offsets from `base` */
};

/* It checks no grammar, so it serves only the values in it that are known to be valid.
 * Release it with free(). NULL if the source is too long for one, or memory ran out. */
struct outline *outline_of(const struct source *source);

#endif
