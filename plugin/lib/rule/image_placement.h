/* Of the platforms that a pod may be scheduled on, those that its images run on. */
#ifndef LIB_RULE_IMAGE_PLACEMENT_H
#define LIB_RULE_IMAGE_PLACEMENT_H

#include "lib/rule/exclusions.h"
#include "lib/rule/pod.h"

/* Each set of architectures is a subset of the cluster's, or else just UNKNOWN_ARCHITECTURE. */
struct architecture_fit {
    architecture_set selected;
    architecture_set fitting;
};

struct image_placement {
    struct architecture_fit on_linux;
    struct architecture_fit on_windows;                    /* any build */
    struct architecture_fit on_builds[SERVER_BUILD_COUNT]; /* the usual ones */
};

/* For the first `image_count` of its images. */
struct image_placement place_images(const osfilter_pod *pod, size_t image_count);

/* The systems with a platform that is both selected and fitting. */
osfilter_systems systems_with_a_fit(const struct image_placement *placement);

/* What keeps a pod that is confined to `systems` off the platforms that do not fit. */
struct exclusions exclusions_needed(const struct image_placement *placement,
                                    osfilter_systems systems);

/* Whether a platform of `systems` would be left to the pod with these exclusions. */
bool exclusions_leave_a_platform(const osfilter_pod *pod, struct exclusions exclusions,
                                 osfilter_systems systems);

#endif
