/* Writes manifests back out, each workload with the selector that `check` calls for. */
#ifndef CLI_PIN_PIN_H
#define CLI_PIN_PIN_H

#include "cli/inventory/inventory.h"

enum pin_output {
    PIN_MANIFESTS,
    PIN_PATCHES, /* for kustomize, in their place */
};

/* The inventory was collected as rendered. Says on standard error what was left unpinned, and why.
 * False on failure. */
bool pin_files(struct inventory *inventory, enum pin_output output, struct buffer *out);

#endif
