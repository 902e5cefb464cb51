/* The architectures and Windows builds that we keep a pod off, each kind by one NotIn requirement.
 * NotIn passes a node that lacks the label, so Linux nodes and future builds stay open. */
#ifndef LIB_RULE_EXCLUSIONS_H
#define LIB_RULE_EXCLUSIONS_H

#include "common/text.h"

/* In the order of their labels. */
enum exclusion_kind {
    EXCLUDED_ARCHITECTURES,
    EXCLUDED_BUILDS,
    EXCLUSION_KINDS,
};

struct exclusions {
    unsigned values[EXCLUSION_KINDS]; /* a bit for each of the kind's values */
};

struct excludable {
    const char *label;
    const char *const *values; /* sorted */
    unsigned value_count;
};

extern const struct excludable excludables[EXCLUSION_KINDS];

static inline bool exclusions_are_empty(struct exclusions e)
{
    return !e.values[EXCLUDED_ARCHITECTURES] && !e.values[EXCLUDED_BUILDS];
}

static inline bool exclusions_equal(struct exclusions a, struct exclusions b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

static inline struct exclusions exclusions_union(struct exclusions a, struct exclusions b)
{
    for (size_t kind = 0; kind < EXCLUSION_KINDS; kind++)
        a.values[kind] |= b.values[kind];
    return a;
}

static inline struct exclusions exclusions_among(struct exclusions a, struct exclusions b)
{
    for (size_t kind = 0; kind < EXCLUSION_KINDS; kind++)
        a.values[kind] &= b.values[kind];
    return a;
}

enum {
    EXCLUSIONS_TEXT_SIZE = 512
};

/* Writes the annotation's value, "KEY=V,V;KEY=V", with a terminator. Absent if there are none. */
struct text exclusions_format(struct exclusions e, char out[EXCLUSIONS_TEXT_SIZE]);

/* None, unless `text` is just what exclusions_format() writes: we remove only what we added. */
struct exclusions exclusions_parse(struct text text);

#endif
