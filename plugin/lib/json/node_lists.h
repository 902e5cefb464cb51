/* Reads a Node's labels, taints and cordon, in a pass of their own that filtering never pays for. */
#ifndef LIB_JSON_NODE_LISTS_H
#define LIB_JSON_NODE_LISTS_H

#include "common/span.h"

/* A zeroed one is empty, and it may be filled again. */
struct node_lists {
    osfilter_node_fields fields; /* only those three; it borrows from the source */
    struct buffer labels;
    struct buffer taints;
};

/* Faults go to the source. */
void node_lists_read(struct node_lists *lists, struct source *source, struct span node);
void node_lists_release(struct node_lists *lists);

#endif
