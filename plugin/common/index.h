/* A hash index into an array that its owner keeps: it stores positions, and the owner compares.
 *
 *     for (slot = index_first(index, hash); slot; slot = index_next(index, slot))
 *         if (is_wanted(&items[slot->position]))
 *             ... */
#ifndef COMMON_INDEX_H
#define COMMON_INDEX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct slot {
    uint32_t tag; /* from the hash; 0 when the slot is free */
    uint32_t position;
};

struct index {
    struct slot *slots; /* linear probing; at most half are in use */
    size_t mask;
};

static inline uint32_t index_tag(uint64_t hash)
{
    return (uint32_t)hash | UINT32_C(1) << 31;
}

static inline struct slot *index_probe(const struct index *index, size_t from, uint32_t tag)
{
    for (;; from++) {
        struct slot *slot = &index->slots[from & index->mask];
        if (slot->tag == tag)
            return slot;
        if (slot->tag == 0)
            return NULL;
    }
}

static inline struct slot *index_first(const struct index *index, uint64_t hash)
{
    return index->slots ? index_probe(index, (size_t)hash, index_tag(hash)) : NULL;
}

static inline void index_prefetch(const struct index *index, uint64_t hash)
{
    if (index->slots)
        __builtin_prefetch(&index->slots[hash & index->mask]);
}

static inline struct slot *index_next(const struct index *index, const struct slot *slot)
{
    return index_probe(index, (size_t)(slot - index->slots) + 1, slot->tag);
}

/* Makes room for `total` entries, so that no later call can fail. */
bool index_reserve(struct index *index, size_t total);

void index_insert(struct index *index, uint64_t hash, size_t position);
void index_remove(struct index *index, struct slot *slot);
void index_clear(struct index *index);
void index_free(struct index *index);

#endif
