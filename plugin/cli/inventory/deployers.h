/* The objects by which Flux, Argo CD and k3s deploy a chart or a folder. */
#ifndef CLI_INVENTORY_DEPLOYERS_H
#define CLI_INVENTORY_DEPLOYERS_H

#include "cli/inventory/inventory.h"

/* True if the object deploys only folders of the input, as they stand. Any other deployer is recorded
 * as not rendered. `place` has its file, line, render and site. */
bool read_deployer(struct inventory *inventory, const struct object *object,
                   struct unrendered place);

/* For an object that is not to be reported. read_deployer() does this too. */
void note_patched_folders(struct inventory *inventory, const struct input_file *file,
                          const struct object *object);

/* False if nothing in the file can patch a folder. */
bool may_hold_deployer(const struct input_file *file, struct text content);

#endif
