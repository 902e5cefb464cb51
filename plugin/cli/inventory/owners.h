/* A cluster dump holds a Deployment, its ReplicaSets and their Pods. One finding is enough. */
#ifndef CLI_INVENTORY_OWNERS_H
#define CLI_INVENTORY_OWNERS_H

#include "cli/inventory/inventory.h"

/* The controller among an object's ownerReferences; zero if it has none. */
struct identity controller_read(struct inventory *inventory, struct source *source,
                                struct span references);

/* Marks and counts each workload whose controller is a workload too. False if memory ran out. */
bool owners_resolve(struct inventory *inventory);

#endif
