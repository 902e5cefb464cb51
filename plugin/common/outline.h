/* The tokens of one valid value, and where each of its objects and lists ends. A source that has an
 * outline is not tokenized again, and a scanner skips any part of it in one step. So to look up a
 * member costs as much as its object has keys, however much lies under them. */
#ifndef COMMON_OUTLINE_H
#define COMMON_OUTLINE_H

#include "common/source.h"
#include "common/tokenizer.h"

struct outline {
    struct tokenizer tokenizer; /* as it stands at the end */
    size_t count;
    uint16_t *opener_at; /* by the offset of a { or [, its index in `tokens` */
    uint16_t *closer_of; /* by that index, the index of its } or ] */
    uint16_t tokens[];   /* offsets from the start of the source */
};

/* For a source that is known to hold a valid object or list. Release it with free().
 * NULL if the source is too long for one, or memory ran out; it is then read as any other. */
struct outline *outline_of(const struct source *source);

#endif
