/* Finds the pod that an object would run. */
#ifndef SHIM_INPUT_WORKLOAD_H
#define SHIM_INPUT_WORKLOAD_H

#include "shim/input/objects.h"

/* The object itself if it is a Pod, or else its pod template. Absent if it has neither. */
struct span workload_pod(const struct object *object);

#endif
