/* Fills the rule's facts of a node from typed fields, as json/node_reader.h does from JSON. */
#ifndef LIB_NODE_FIELDS_H
#define LIB_NODE_FIELDS_H

#include "lib/rule/platform.h"

/* `facts` and the copy in `checked` borrow from `given`, which may be NULL or otherwise unsound. */
osfilter_status node_fields_read(struct node_facts *facts, osfilter_node_fields *checked,
                                 const osfilter_node_fields *given, osfilter_error *error);

#endif
