/* The objects that hold no pod template. From some, a controller makes pods that we cannot see. */
#ifndef CLI_INVENTORY_OTHER_KINDS_H
#define CLI_INVENTORY_OTHER_KINDS_H

#include "cli/inventory/inventory.h"

/* `is_read` if it bears on workloads, and so was not passed over. */
void count_other_object(struct inventory *inventory, const struct object *object, bool is_read);

/* Writes a line for the kinds that make no pods, and one for each sort of those that do, with what
 * to do about them. */
void put_other_kinds(const struct inventory *inventory, struct buffer *out);

/* Tells of the latter on standard error. */
void tell_of_pod_makers(const struct inventory *inventory);

#endif
