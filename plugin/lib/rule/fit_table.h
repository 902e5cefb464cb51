/* A pod against each platform of a list. */
#ifndef LIB_RULE_FIT_TABLE_H
#define LIB_RULE_FIT_TABLE_H

#include "lib/rule/pod.h"

/* Each is a part of the one before. */
enum fit {
    SCHEDULABLE,
    ADMITTED,
    FITTING, /* no image rules it out */
    SURE,    /* nor is one in doubt */
    FIT_COUNT,
};

struct fit_table {
    osfilter_platform_set sets[FIT_COUNT];
};

/* The same among the nodes of one system and build, listed or not. */
struct architecture_fit {
    architecture_set sets[FIT_COUNT];
};

/* In these two, `admitted` has the systems whose nodes would start the pod. */
struct architecture_fit architecture_fit_of(const osfilter_pod *pod, osfilter_systems admitted,
                                            osfilter_systems system, windows_version build);
struct fit_table fit_table_of(const osfilter_pod *pod, osfilter_systems admitted,
                              const struct platform_list *list);

struct fit_table fit_table_within(struct fit_table table, osfilter_platform_set platforms);

/* The platforms that are `fit`, and not the next. */
static inline osfilter_platform_set fit_table_only(struct fit_table table, enum fit fit)
{
    return table.sets[fit] & ~table.sets[fit + 1];
}

/* The listed platforms that the image does not fit. */
osfilter_platform_set platforms_unfit(const struct pod_images *images, const struct image_use *use,
                                      const struct platform_list *list, enum leniency leniency);

/* Those on which it is known to run: it was read, names them, and has no doubt against them. */
osfilter_platform_set platforms_proven_for(const struct pod_images *images,
                                           const struct image_use *use,
                                           const struct platform_list *list);

/* The same for all of a pod's images together, whatever the pod selects. */
osfilter_platform_set platforms_proven(const struct pod_images *images,
                                       const struct platform_list *list);

/* The architectures and builds that none of these platforms has. */
struct exclusions exclusions_outside(const struct platform_list *list, osfilter_platform_set set);

/* Those that are admitted somewhere, and fit nowhere. */
struct exclusions exclusions_needed(const struct platform_list *list, struct fit_table table);

/* Those, listed or not, that the images fit on none of `systems`. */
struct exclusions exclusions_borne_out(const struct pod_images *images, osfilter_systems systems,
                                       enum leniency leniency);

/* Whether a platform of `systems` would be left to the pod. It need be listed only in an exact list. */
bool exclusions_leave_a_platform(const osfilter_pod *pod, const struct platform_list *list,
                                 struct exclusions exclusions, osfilter_systems systems);

#endif
