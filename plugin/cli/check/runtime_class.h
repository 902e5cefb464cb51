/* Remembers each RuntimeClass's nodeSelector, for the library to merge into the pods that name it. */
#ifndef CLI_CHECK_RUNTIME_CLASS_H
#define CLI_CHECK_RUNTIME_CLASS_H

#include "cli/check/inventory.h"

/* Two with one name, and different selectors, count as none. */
void runtime_class_read(struct inventory *inventory, const struct object *object);

#endif
