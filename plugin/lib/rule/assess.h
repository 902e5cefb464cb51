/* Where a pod can run, and what would keep it there. */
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

/* All that we add. */
struct additions {
    struct os_pin pin;
    struct exclusions exclusions;
    architecture_set selected;  /* the one that they leave, where a selector is written for them */
    architecture_set tolerated; /* those whose taint it is given a toleration for */
};

/* What a host has seen: where such pods run, and fail for their platform. */
struct evidence {
    osfilter_platform_set running;
    osfilter_platform_set failing;
    bool has_marked_pin;
};

/* Each is a part of the one before. */
struct system_fit {
    osfilter_systems schedulable;
    osfilter_systems runs_on; /* by its own fields */
    osfilter_systems fits_on; /* by those, and by its images */
};

struct assessment {
    struct platform_list list;
    struct fit_table table;
    struct system_fit anywhere; /* whatever the list */
    struct system_fit listed;   /* by the table; or, with no platform, without the list */
    bool has_no_platform;       /* it runs on an OS, but on no listed platform */
    const char *left_alone;

    struct evidence seen;
    osfilter_platform_set settled; /* those of each system in which a Node settles every doubt */
    bool has_settled_doubt;

    struct guess guess;
    struct os_pin pin;
    bool pin_is_guess;      /* or rests on where it is seen to run */
    bool pin_is_precaution; /* no finding calls for it */
    bool pin_is_withheld; /* its spec.resources would call for one, but `cause` speaks against it */
    const char *cause;    /* a word for what calls for the pin, or for why there is none */
    struct exclusions exclusions;
    osfilter_platform_set left; /* the platforms that those two leave it */
};

struct assessment assess(const osfilter_pod *pod, struct evidence seen);

static inline bool has_image_conflict(const struct assessment *assessment)
{
    return assessment->listed.runs_on && !assessment->listed.fits_on;
}

static inline bool is_ours_to_place(const osfilter_pod *pod, const struct assessment *assessment)
{
    return !assessment->left_alone && !pod_has_its_node(pod);
}

/* Whether its nodeName names a Node that cannot run its images. */
static inline bool fails_on_named_node(const osfilter_pod *pod, const struct assessment *assessment)
{
    return pod->survey.named.unfit_images && !assessment->left_alone &&
           !(pod->survey.named.platforms & assessment->seen.running);
}

/* How a doubt is read once it is settled. A DaemonSet is wanted on every node, so it is never kept
 * off one that may take a fallback. */
static inline enum leniency settled_leniency(const osfilter_pod *pod)
{
    return pod->is_daemon_set_template || pod->is_daemon_set_pod ? AS_STATED : SURELY;
}

/* The listed platforms that these do not keep a pod off. */
osfilter_platform_set platforms_left(const struct assessment *assessment,
                                     struct additions additions);

/* The exclusions that its images call for beside that pin, less any that rest on an assumption. */
struct exclusions exclusions_to_write(const osfilter_pod *pod, const struct assessment *assessment,
                                      osfilter_systems pin);

/* Whether its pin and exclusions cannot keep it off every platform where it fails. */
bool needs_choice(const osfilter_pod *pod, const struct assessment *assessment);

/* Whether it is a fault that it runs on no listed platform. */
bool lacks_a_platform(const osfilter_pod *pod, const struct assessment *assessment);

#endif
