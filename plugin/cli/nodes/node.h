/* What one node runs, as the object that -o json prints for it. */
#ifndef CLI_NODES_NODE_H
#define CLI_NODES_NODE_H

#include "cli/input/objects.h"
#include "cli/util/loader.h"
#include "cli/util/tree.h"

/* The nodes that have been read. A description is many times larger than what is kept here, so none
 * is made until the input is known to be within the limit. */
struct node_reports {
    const struct plugin *lib;
    osfilter_nodes *set;
    struct buffer fields; /* those that the set lacks, of each node in turn */
};

/* False if it cannot be read: that has then been said, or is a fault in the object's source. */
bool node_reports_add(struct node_reports *reports, const struct object *object);

/* An array, with an object for each node. `list` may be NULL. */
json_t *node_reports_describe(const struct node_reports *reports, const osfilter_platforms *list);

/* Adds to the node's "problems" or its "notes". */
PRINTF_LIKE(3, 4) void node_remark(json_t *node, const char *list, const char *format, ...);

#endif
