/* A base may be given a selector only if every overlay that uses it, as built, would be given the
 * same one. Overlays with nothing but harmless fields need no build. */
#ifndef CLI_INVENTORY_OVERLAYS_H
#define CLI_INVENTORY_OVERLAYS_H

#include "cli/inventory/inventory.h"
#include "cli/kustomize/layout.h"

/* Sets each workload's `is_placed_by_overlay` and, for a fix, its `overlay_obstacle`.
 * False if memory ran out. */
bool consult_overlays(struct inventory *inventory, const struct layout *layout, bool will_fix);

#endif
