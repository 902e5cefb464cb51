/* Where a pod can run, with no nodes at hand, and what would keep it there. */
#ifndef LIB_RULE_ASSESS_H
#define LIB_RULE_ASSESS_H

#include "lib/rule/fit_table.h"

/* An OS selector that we write. */
struct os_pin {
    osfilter_systems system; /* 0 for none */
    struct text reason;      /* users' objects store it, in the annotation osfilter/reason */
};

static inline bool pins_equal(struct os_pin a, struct os_pin b)
{
    return a.system == b.system && text_equal(a.reason, b.reason);
}

/* osfilter_assessment says what most of these mean. */
struct assessment {
    osfilter_systems admitted;
    osfilter_systems schedulable;
    osfilter_systems runs_on;                       /* by its own fields */
    osfilter_systems fits_on;                       /* by those, and by its images */
    const char *ruled_out_by[OSFILTER_WINDOWS + 1]; /* by system */
    const char *left_alone;
    bool has_no_platform;   /* it runs on an OS, but on none of the declared platforms */
    struct fit_table table; /* empty unless platforms are declared, or images matter */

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

/* The pod's platforms once it has that pin and those exclusions. */
struct fit_table platforms_left(const struct assessment *assessment, osfilter_systems pin,
                                struct exclusions exclusions);

/* The exclusions that its images call for, beside that pin. */
struct exclusions exclusions_beside(const osfilter_pod *pod, const struct assessment *assessment,
                                    osfilter_systems pin);

/* These take what platforms_left() gives, and are as in osfilter_assessment. Where no image is
 * doubtful, the index is their count. */
bool needs_choice(const osfilter_pod *pod, const struct assessment *assessment,
                  const struct fit_table *left);
size_t doubtful_image(const osfilter_pod *pod, const struct assessment *assessment,
                      const struct fit_table *left);
const char *architecture_to_pin(const osfilter_pod *pod, const struct assessment *assessment,
                                const struct fit_table *left);

/* The guess, unless the declared platforms leave nothing to guess. */
struct guess assessed_guess(const osfilter_pod *pod, const struct assessment *assessment);

/* A DaemonSet's template that selects no declared platform, and so makes no pods. */
bool is_idle(const osfilter_pod *pod, const struct assessment *assessment);

/* The assessment's two findings, or NULL. */
const char *os_finding(const osfilter_pod *pod, const struct assessment *assessment);
const char *image_finding(const osfilter_pod *pod, const struct assessment *assessment);

/* The index of the image from which on there is that image finding. */
size_t first_unfit_image(const osfilter_pod *pod, const struct assessment *assessment);

/* A value that the pod asks of a node's OS, and that no kubelet reports; or absent. */
struct text unknown_os(const osfilter_pod *pod);

#endif
