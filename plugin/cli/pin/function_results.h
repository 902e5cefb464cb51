/* What `pin` tells a tool that runs it as a KRM function, which may not show standard error. */
#ifndef CLI_PIN_FUNCTION_RESULTS_H
#define CLI_PIN_FUNCTION_RESULTS_H

#include "cli/inventory/inventory.h"

/* If the file is a ResourceList as such tools send it, adds a result for each workload's caution. */
void add_function_results(const struct inventory *inventory, struct buffer *file);

#endif
