/* Finds the pod templates in a custom resource by their shape, at any depth. */
#ifndef CLI_INVENTORY_EMBEDDED_H
#define CLI_INVENTORY_EMBEDDED_H

#include "cli/input/objects.h"

/* Calls `visit` with each, and with the way to it, as in "spec.workers[0].template.". */
void visit_embedded_templates(const struct object *object,
                              void (*visit)(struct span template, const char *path, void *),
                              void *context);

#endif
