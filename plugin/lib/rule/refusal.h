/* Which of a pod's fields keeps it off a system. */
#ifndef LIB_RULE_REFUSAL_H
#define LIB_RULE_REFUSAL_H

#include "lib/rule/pod.h"

struct field {
    const char *path;
    const char *cause; /* the word for a pin that it calls for */
};

extern const struct field affinity_field, resources_field, runtime_class_field;

/* The one for which the system's nodes would not start the pod; or NULL. */
const struct field *refusing_field(const osfilter_pod *pod, osfilter_systems system);

/* The one for which it is not sent to them; or NULL. */
const struct field *unschedulable_field(const osfilter_pod *pod, osfilter_systems system);

/* The path of the first of those two; or NULL. */
const char *ruled_out_by(const osfilter_pod *pod, osfilter_systems system);

#endif
