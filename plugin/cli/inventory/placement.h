/* Asks the library about a workload's pod, and records the answer. */
#ifndef CLI_INVENTORY_PLACEMENT_H
#define CLI_INVENTORY_PLACEMENT_H

#include "cli/inventory/inventory.h"

/* With its RuntimeClass and its images, as far as the inventory knows them yet. */
bool assess_workload(struct inventory *inventory, struct workload *workload, struct text pod,
                     osfilter_error *error);

/* Once all the input has been read: fetches images, and assesses again each workload whose pod was
 * kept. Complains on failure. */
bool assess_kept_pods(struct inventory *inventory);

/* As it is once its pod has the selector that it was missing. Complains on failure. */
bool assess_as_pinned(struct inventory *inventory, struct workload *workload);

#endif
