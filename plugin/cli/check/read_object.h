/* Adds what one object holds to the inventory: its workloads, a RuntimeClass, or just its kind. */
#ifndef CLI_CHECK_READ_OBJECT_H
#define CLI_CHECK_READ_OBJECT_H

#include "cli/check/inventory.h"

struct object_reading {
    struct inventory *inventory;
    struct manifest_file *file;
    bool wants_kustomize_origin;
};

/* A visitor for walk_read(), whose context is a struct object_reading. */
bool read_object(const struct object *object, void *context);

#endif
