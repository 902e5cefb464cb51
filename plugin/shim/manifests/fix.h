/* --fix: writes the missing selectors into the user's files. */
#ifndef SHIM_MANIFESTS_FIX_H
#define SHIM_MANIFESTS_FIX_H

#include "shim/manifests/inventory.h"

/* A file gets all its selectors or none. The inventory then describes the files as they now are.
 * False, with a complaint, if one could not be read or written; the others are still fixed. */
bool fix_files(struct inventory *inventory);

#endif
