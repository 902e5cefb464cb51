/* The objects by which Flux, Argo CD and k3s deploy a chart or a folder. */
#ifndef CLI_INVENTORY_DEPLOYERS_H
#define CLI_INVENTORY_DEPLOYERS_H

#include "cli/inventory/inventory.h"

/* True if the object deploys only folders of the input, as they stand. Any other deployer is recorded
 * as not rendered. `place` has its file, line, render and site. */
bool read_deployer(struct inventory *inventory, const struct object *object,
                   struct unrendered place);

/* Keeps --fix from the files that one of them patches, as the selector might not suit the result. */
void guard_patched_folders(struct inventory *inventory);

#endif
