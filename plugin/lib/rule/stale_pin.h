/* A selector of one architecture that was written for a pod's images, which have changed since. */
#ifndef LIB_RULE_STALE_PIN_H
#define LIB_RULE_STALE_PIN_H

#include "lib/rule/assess.h"

/* The pod as it would be without that selector. It borrows all that the original holds. */
struct lifted_pod {
    osfilter_pod pod;
    struct assessment assessment;
};

struct lifted_pod lift_pin(const osfilter_pod *pod, const struct assessment *pinned);

/* Those that its marked pin alone keeps it off, and on which each image is known to run. */
osfilter_platform_set platforms_withheld(const osfilter_pod *pod, const struct assessment *pinned);

/* Whether, with its pin lifted and then kept to `reached`, it runs wherever it newly goes. */
bool is_safe_to_lift(const struct lifted_pod *lifted, const struct assessment *pinned,
                     osfilter_platform_set reached);

#endif
