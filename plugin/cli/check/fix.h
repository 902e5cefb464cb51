/* --fix: writes the missing selectors into the user's files, and lifts stale pins. */
#ifndef CLI_CHECK_FIX_H
#define CLI_CHECK_FIX_H

#include "cli/inventory/inventory.h"

/* A file gets all its edits or none. The inventory then describes the files as they now are.
 * False, with a complaint, if one could not be read or written; the others are still fixed. */
bool fix_files(struct inventory *inventory);

#endif
