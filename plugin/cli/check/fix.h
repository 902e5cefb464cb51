/* --fix: writes the missing selectors into the user's files. */
#ifndef CLI_CHECK_FIX_H
#define CLI_CHECK_FIX_H

#include "cli/inventory/inventory.h"

#define CUSTOM_KIND_OBSTACLE                                                                   \
    "it is a custom resource, whose schema or operator may refuse a nodeSelector; add one by " \
    "hand if it takes one, or else let the webhook pin its pods"
#define INEFFECTIVE_KEY_OBSTACLE \
    "a key in it is mis-cased, misplaced or written twice, and may be meant to name the OS"

/* A file gets all its selectors or none. The inventory then describes the files as they now are.
 * False, with a complaint, if one could not be read or written; the others are still fixed. */
bool fix_files(struct inventory *inventory);

#endif
