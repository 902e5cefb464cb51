/* Where a pod can run, with no nodes at hand, and what would keep it there. */
#ifndef LIB_RULE_ASSESS_H
#define LIB_RULE_ASSESS_H

#include "lib/rule/exclusions.h"
#include "lib/rule/pod.h"

/* An OS selector that we write. */
struct os_pin {
    osfilter_systems system; /* 0 for none */
    struct text reason;      /* users' objects store it, in the annotation osfilter/reason */
};

/* osfilter_assessment says what most of these mean. */
struct assessment {
    osfilter_systems admitted;
    osfilter_systems schedulable;
    osfilter_systems runs_on;                       /* by its own fields */
    osfilter_systems fits_on;                       /* by those, and by its images */
    const char *ruled_out_by[OSFILTER_WINDOWS + 1]; /* by system */
    const char *left_alone;

    struct os_pin pin;
    bool pin_is_guess;
    bool pin_is_withheld; /* its spec.resources would call for one, but `cause` speaks against it */
    const char *cause;    /* a word for what calls for the pin, or for why there is none */
    struct exclusions exclusions;
};

struct assessment assess(const osfilter_pod *pod);

static inline bool has_image_conflict(const struct assessment *assessment)
{
    return assessment->runs_on && !assessment->fits_on;
}

/* The assessment's two findings, or NULL. */
const char *os_finding(const osfilter_pod *pod, const struct assessment *assessment);
const char *image_finding(const osfilter_pod *pod, const struct assessment *assessment);

/* The index of the image from which on there is that image finding. */
size_t first_unfit_image(const osfilter_pod *pod, const struct assessment *assessment);

/* A value that the pod asks of a node's OS, and that no kubelet reports; or absent. */
struct text unknown_os(const osfilter_pod *pod);

#endif
