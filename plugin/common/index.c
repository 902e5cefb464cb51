#include "common/index.h"

#include <stdlib.h>
#include <string.h>

bool index_reserve(struct index *index, size_t total)
{
    size_t old_size = index->slots ? index->mask + 1 : 0;
    if (total * 2 <= old_size)
        return true;
    size_t size = 16;
    while (size < total * 2)
        size *= 2;

    struct index grown = { calloc(size, sizeof(struct slot)), size - 1 };
    if (!grown.slots)
        return false;
    for (size_t i = 0; i < old_size; i++)
        if (index->slots[i].tag)
            index_insert(&grown, index->slots[i].tag, index->slots[i].position);
    free(index->slots);
    *index = grown;
    return true;
}

void index_insert(struct index *index, uint64_t hash, size_t position)
{
    *index_probe(index, (size_t)hash, 0) = (struct slot){ index_tag(hash), (uint32_t)position };
}

void index_remove(struct index *index, struct slot *slot)
{
    /* Entries that probed past the hole move back into it, so that churn leaves no tombstones. */
    size_t hole = (size_t)(slot - index->slots);
    for (size_t i = (hole + 1) & index->mask; index->slots[i].tag; i = (i + 1) & index->mask) {
        size_t distance_from_home = (i - index->slots[i].tag) & index->mask;
        if (distance_from_home >= ((i - hole) & index->mask)) {
            index->slots[hole] = index->slots[i];
            hole = i;
        }
    }
    index->slots[hole].tag = 0;
}

void index_clear(struct index *index)
{
    memset(index->slots, 0, (index->mask + 1) * sizeof(struct slot));
}

void index_free(struct index *index)
{
    free(index->slots);
    *index = (struct index){ 0 };
}
