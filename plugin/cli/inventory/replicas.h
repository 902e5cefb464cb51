/* A dump lists an owner's Pods in a row. The first one's answer serves the rest, and in a plan so
 * does its record. */
#ifndef CLI_INVENTORY_REPLICAS_H
#define CLI_INVENTORY_REPLICAS_H

#include "cli/inventory/pod_parts.h"

/* For each Pod, before either of the others. */
void compare_with_last_pod(struct inventory *inventory, const struct object *object);

/* For each object of a plan. True if it is a replica of the last, and was weighed with that. */
bool join_last_record(struct inventory *inventory, const struct object *object);

/* assess_workload(), unless the last Pod's answer serves. */
bool assess_unless_replica(const struct pod_parts *pod, struct span json, osfilter_error *error);

#endif
