/* Holds a pod against the labels, names and taints of the options' Nodes. */
#ifndef LIB_NODESET_SURVEY_H
#define LIB_NODESET_SURVEY_H

#include "lib/rule/pod_builder.h"

/* pod_builder_finish(), and then the pod's `survey`. Releases what the builder holds. */
bool pod_builder_finish_among_nodes(struct pod_builder *b);

#endif
