/* Finds the pod that an object would run. */
#ifndef CLI_INPUT_WORKLOAD_H
#define CLI_INPUT_WORKLOAD_H

#include "cli/input/objects.h"

/* The object itself if it is a Pod, or else its pod template. Absent if it has neither. */
struct span workload_pod(const struct object *object);

/* Whether the object is of one of Kubernetes' own kinds that run pods. */
bool is_built_in_workload(const struct object *object);

/* Whether its apiVersion starts in that way, as with "argoproj.io/". */
bool has_api_version(const struct object *object, const char *start);

/* Whether the pod that workload_pod() finds is known to accept a selector. */
bool is_editable_workload(const struct object *object);

/* The way from the object to that pod's fields, as in "spec.template.". Static. */
const char *workload_pod_path(const struct object *object, struct span pod);

#endif
