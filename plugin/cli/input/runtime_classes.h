/* The RuntimeClasses in users' files, for the library to merge into the pods that name them.
 * `classes` maps each name to its nodeSelector, or to null if two of that name differ. */
#ifndef CLI_INPUT_RUNTIME_CLASSES_H
#define CLI_INPUT_RUNTIME_CLASSES_H

#include <jansson.h>

#include "cli/input/objects.h"

/* False if an earlier one of its name has another selector. Faults go to the object's source. */
bool runtime_classes_add(json_t *classes, const struct object *object);

/* Points *out into `labels`, which starts empty. False unless the name has exactly one selector. */
bool runtime_classes_find(const json_t *classes, struct text name, struct buffer *labels,
                          osfilter_runtime_class *out);

#endif
