/* Turns a verdict for each platform into a verdict for each node. */
#ifndef LIB_NODESET_SPREAD_H
#define LIB_NODESET_SPREAD_H

#include <stddef.h>
#include <stdint.h>

#include "common/compiler.h"

struct byte_table {
    size_t used; /* every id is below this; what lies past it may be uninitialised */
    uint8_t entries[UINT8_MAX + 1];
};

/* out[i] = table->entries[ids[i]] */
void spread(const struct byte_table *table, const uint8_t *ids, size_t count, uint8_t *out,
            enum vector_path path);

#endif
