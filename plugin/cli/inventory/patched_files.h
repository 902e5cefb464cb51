/* Keeps --fix from the files that Flux or Argo CD patches, as a selector might not suit the result. */
#ifndef CLI_INVENTORY_PATCHED_FILES_H
#define CLI_INVENTORY_PATCHED_FILES_H

#include "cli/inventory/inventory.h"

/* Looks for their objects all through the work tree, whatever is given, excluded or hidden. */
void guard_patched_files(struct inventory *inventory);

#endif
