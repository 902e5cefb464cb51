/* The API server merges a RuntimeClass's nodeSelector into the pods that name it. So do we. */
#ifndef CLI_CHECK_RUNTIME_CLASS_H
#define CLI_CHECK_RUNTIME_CLASS_H

#include "cli/check/pod_parts.h"

/* Two with one name, and different selectors, count as none. */
void runtime_class_read(struct inventory *inventory, const struct object *object);

/* If the pod names a class, keeps as much of it as a second assessment needs. */
void runtime_class_await(const struct pod_parts *pod);

/* Assesses those pods again. Complains on failure. */
bool runtime_classes_merge(struct inventory *inventory);

#endif
