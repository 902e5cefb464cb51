/* Whether a pod can move to a platform that the cluster is to get, and what holds it back. */
#ifndef LIB_RULE_MOVE_H
#define LIB_RULE_MOVE_H

#include "lib/rule/assess.h"

/* Any of its images may be unfit, or unknown. */
static inline size_t move_index_count(const osfilter_pod *pod)
{
    return 2 * pod_images_count(&pod->images);
}

/* For a pod that has a destination. `room` holds that many indexes, and the result points into it
 * and into the pod. */
osfilter_move move_of(const osfilter_pod *pod, const struct assessment *assessment, size_t *room);

#endif
