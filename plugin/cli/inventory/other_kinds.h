/* The objects that hold no pod template. From some, a controller makes pods that we cannot see. */
#ifndef CLI_INVENTORY_OTHER_KINDS_H
#define CLI_INVENTORY_OTHER_KINDS_H

#include "cli/inventory/inventory.h"

void count_other_object(struct inventory *inventory, const struct object *object);

/* Gives a printable sentence for each sort of those controllers: its objects, and what to do. */
void visit_pod_makers(const struct inventory *inventory, void (*visit)(const char *, void *),
                      void *context);

/* Writes a line for the kinds that those sentences leave out, if there are any. */
void put_other_kinds(const struct inventory *inventory, struct buffer *out);

#endif
