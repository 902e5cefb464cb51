/* What one node runs, as the object that -o json prints for it. */
#ifndef CLI_NODES_NODE_H
#define CLI_NODES_NODE_H

#include "cli/input/objects.h"
#include "cli/util/loader.h"
#include "cli/util/tree.h"

/* Kubernetes' own Node, and not another group's kind of that name. */
bool is_node(const struct object *object);

/* NULL if it cannot be read: that has then been said, or is a fault in the object's source. */
json_t *node_describe(const struct plugin *lib, const struct object *object);

/* Adds to the node's "problems" or its "notes". False if memory ran out. */
PRINTF_LIKE(3, 4) bool node_remark(json_t *node, const char *list, const char *format, ...);

#endif
