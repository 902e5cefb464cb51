/* Finds the patches that a kustomization lists. */
#ifndef CLI_CHECK_KUSTOMIZATION_H
#define CLI_CHECK_KUSTOMIZATION_H

#include "cli/check/layout.h"

/* Adds them to the layout and its inventory. False, with no complaint, if it cannot be read. */
bool kustomization_read(struct layout *layout, struct text folder, const char *path);

#endif
