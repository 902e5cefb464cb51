/* The rule. Everything else reads its inputs, or carries its verdicts. */
#ifndef LIB_RULE_RULE_H
#define LIB_RULE_RULE_H

#include "lib/rule/pod.h"

enum {
    VERDICT_LIMIT = OSFILTER_IMAGE_BUILD_MISMATCH + 1
};

/* First the kubelet's rows, in the order in which it admits a pod; then the container runtime's;
 * and last our guess. */
static ALWAYS_INLINE osfilter_verdict judge(const osfilter_pod *pod, const struct platform *node)
{
    bool os_is_known = symbol_is_set(&node->os);

    if (pod->has_sysctls && node->is_known_non_linux)
        return OSFILTER_SYSCTL_FORBIDDEN;
    if (symbol_is_set(&pod->os_label) && !symbol_equal(&pod->os_label, &node->os))
        return os_is_known ? OSFILTER_POD_LABEL_MISMATCH : OSFILTER_NODE_OS_UNKNOWN;
    if (symbol_is_set(&pod->os_name) && !symbol_equal(&pod->os_name, &node->os))
        return os_is_known ? OSFILTER_POD_OS_MISMATCH : OSFILTER_NODE_OS_UNKNOWN;
    if (!selection_matches(&pod->selection, node) && node->has_labels)
        return OSFILTER_NODE_AFFINITY;
    if (pod->has_pod_resources && node->refuses_pod_resources)
        return OSFILTER_POD_LEVEL_RESOURCES;

    const struct misfit misfit =
        pod_images_matter(&pod->images) ? misfit_on(&pod->images, node) : (struct misfit){ 0 };
    if (misfit.os)
        return OSFILTER_IMAGE_OS_MISMATCH;
    if (misfit.architectures & node->architecture)
        return OSFILTER_IMAGE_ARCH_MISMATCH;
    if (misfit.architectures_on_build & node->architecture)
        return OSFILTER_IMAGE_BUILD_MISMATCH;

    if (pod->guess.system && os_is_known && pod->guess.system != node->system)
        return OSFILTER_ASSUMED_OS_MISMATCH;
    return OSFILTER_FITS;
}

/* Whether judge() gives one verdict for all the nodes of an OS class. */
static inline bool asks_only_about_os(const osfilter_pod *pod)
{
    unsigned labels = pod->selection.selected_labels | pod->selection.required_labels;
    return !(labels & ~(1U << LABEL_OS)) && !pod_images_matter(&pod->images);
}

/* The verdict on any node of `system`, or of an unknown one (0), leaving selectors aside. */
static inline osfilter_verdict judge_system(const osfilter_pod *pod, osfilter_systems system)
{
    const struct platform stand_in = platform_stand_in(system);
    return judge(pod, &stand_in);
}

#endif
