/* Asks the library about a workload's pod, and records the answer. */
#ifndef CLI_INVENTORY_PLACEMENT_H
#define CLI_INVENTORY_PLACEMENT_H

#include "cli/inventory/inventory.h"
#include "cli/inventory/listed_image.h"

/* With its RuntimeClass and its images, as far as the inventory knows them yet. */
bool assess_workload(struct inventory *inventory, struct workload *workload, struct text pod,
                     osfilter_error *error);

/* Takes the first off a placement's `images`. */
struct listed_image take_listed_image(struct text *list);

/* Whether it is assessed again once all the input has been read. */
static inline bool awaits_other_input(const struct inventory *inventory,
                                      const struct workload *workload)
{
    return workload->runtime_class.len > 0 || inventory->images || inventory->nodes;
}

/* Once all the input has been read: fetches images, and assesses again each workload that the rest
 * bears on. Complains on failure. */
bool assess_kept_pods(struct inventory *inventory);

/* As it is once its assessment's `fix` or `preventive_fix` has been written. Complains on failure. */
bool assess_as_mended(struct inventory *inventory, struct workload *workload,
                      const osfilter_remedy *written);

#endif
