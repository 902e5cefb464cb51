/* Picks the few fields that matter out of Nodes in JSON. Faults go to the scanner's source. */
#ifndef LIB_NODE_READER_H
#define LIB_NODE_READER_H

#include "common/scanner.h"
#include "lib/node_set.h"

/* Reads one Node. `facts` borrows from the source. */
void node_read(struct scanner *s, struct node_facts *facts);

/* Reads a Node, a list or an array, and appends to `set` without committing.
 * `objects`, unless NULL, gets a struct span for each node. */
void nodes_read(struct scanner *s, osfilter_nodes *set, struct buffer *objects);

#endif
