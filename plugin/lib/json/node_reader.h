/* Picks the few fields that matter out of Nodes in JSON. Faults go to the source. */
#ifndef LIB_JSON_NODE_READER_H
#define LIB_JSON_NODE_READER_H

#include "common/scanner.h"
#include "lib/nodeset/node_set.h"

/* Reads a source that is one Node. `facts` borrows from it. */
void node_read_source(struct source *source, struct node_facts *facts);

/* Reads a Node, a list or an array, and appends to `set` without committing.
 * `objects`, unless NULL, gets a struct span for each node. */
void nodes_read(struct scanner *s, osfilter_nodes *set, struct buffer *objects);

#endif
