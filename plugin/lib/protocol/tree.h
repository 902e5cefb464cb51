/* jansson's trees, for the parts of a request that are compared or rewritten. */
#ifndef LIB_PROTOCOL_TREE_H
#define LIB_PROTOCOL_TREE_H

#include <jansson.h>

#include "common/span.h"

/* NULL if the value is absent, and after a fault, which goes to the source. */
json_t *tree_read(struct source *source, struct span value);

/* How many values tree_read() would count. It allocates nothing. */
size_t tree_size(struct source *source, struct span value);

/* Removes the member if it is an empty object or list. */
void remove_if_empty(json_t *object, const char *key);

#endif
