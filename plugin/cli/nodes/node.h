/* What one node runs, as the object that -o json prints for it. */
#ifndef CLI_NODES_NODE_H
#define CLI_NODES_NODE_H

#include "cli/input/objects.h"
#include "cli/util/loader.h"
#include "cli/util/tree.h"

/* Adds the node to `set` too. `list` may be NULL.
 * NULL if it cannot be read: that has then been said, or is a fault in the object's source. */
json_t *node_describe(const struct plugin *lib, osfilter_nodes *set, const osfilter_platforms *list,
                      const struct object *object);

/* Adds to the node's "problems" or its "notes". */
PRINTF_LIKE(3, 4) void node_remark(json_t *node, const char *list, const char *format, ...);

#endif
