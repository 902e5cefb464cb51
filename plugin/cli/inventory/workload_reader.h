/* Adds what one object holds to the inventory: its workloads, what bears on them, or just its kind. */
#ifndef CLI_INVENTORY_WORKLOAD_READER_H
#define CLI_INVENTORY_WORKLOAD_READER_H

#include "cli/inventory/inventory.h"

struct object_reading {
    struct inventory *inventory;
    struct manifest_file *file;
    bool wants_kustomize_origin;
    bool will_edit;
};

/* A visitor for walk_read(), whose context is a struct object_reading. */
bool add_to_inventory(const struct object *object, void *context);

#endif
