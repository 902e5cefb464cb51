/* The files from which objects are built, and where in them each is written. */
#ifndef CLI_INVENTORY_SOURCES_H
#define CLI_INVENTORY_SOURCES_H

#include "cli/inventory/inventory.h"

/* The walk's file at that real path, or else one that is added beside those. NULL if memory ran out. */
struct manifest_file *file_at_path(struct inventory *inventory, const char *real_path);

static inline bool is_given_file(const struct inventory *inventory,
                                 const struct manifest_file *file)
{
    return file->order < BUFFER_COUNT(&inventory->walk.files, struct input_file);
}

/* The object in the file that kustomize most likely built this one from; NULL if none is likelier
 * than another. */
const struct source_object *find_source(struct inventory *inventory, struct manifest_file *file,
                                        const struct object *built);

#endif
