/* Adds what one object holds to the inventory: its workloads, what bears on them, or just its kind. */
#ifndef CLI_INVENTORY_WORKLOAD_READER_H
#define CLI_INVENTORY_WORKLOAD_READER_H

#include "cli/inventory/inventory.h"

struct object_reading {
    struct inventory *inventory;
    struct manifest_file *file;
    bool will_edit;

    /* For an object that was built. */
    const struct render *render;
    const struct source_object *source;
    bool is_witness;
};

/* A visitor for walk_read(), whose context is a struct object_reading. */
bool add_to_inventory(const struct object *object, void *context);

/* The same, but it takes only what bears on other workloads: RuntimeClasses, Namespaces and Nodes. */
bool add_surroundings(const struct object *object, void *context);

/* Takes those from a file that is not judged, once, and says nothing of its other faults. */
void read_surroundings(struct inventory *inventory, struct manifest_file *file);

#endif
