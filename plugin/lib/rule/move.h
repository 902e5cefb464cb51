/* Whether a pod can move to a platform that the cluster is to get, and what holds it back. */
#ifndef LIB_RULE_MOVE_H
#define LIB_RULE_MOVE_H

#include "lib/rule/assess.h"

/* For a pod that has a destination. `room` holds an index for each of its images, and the result
 * points into that and into the pod. */
osfilter_move move_of(const osfilter_pod *pod, const struct assessment *assessment, size_t *room);

#endif
