/* Once bases have been edited, builds again each overlay that uses them. */
#ifndef CLI_CHECK_VERIFY_H
#define CLI_CHECK_VERIFY_H

#include "cli/inventory/inventory.h"

/* Holds each result against the one before, which must differ only in the workloads' `added`
 * selectors. Sets `has_lost_selector` where one did not arrive. `edited` maps a real path to null;
 * where its edit must be taken back, that becomes the name of an overlay that was harmed. */
void verify_edits(struct inventory *inventory, json_t *edited);

#endif
