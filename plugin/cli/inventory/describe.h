/* The words for the library's findings. */
#ifndef CLI_INVENTORY_DESCRIBE_H
#define CLI_INVENTORY_DESCRIBE_H

#include "cli/inventory/inventory.h"

/* `rule` is the placement's `os_rule` or `image_rule`. */
void describe_finding(const struct inventory *inventory, const struct workload *workload,
                      enum rule rule, struct buffer *out);

#endif
