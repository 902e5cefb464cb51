/* What a pod or a DaemonSet's template should carry of ours, given what it carried before. Each is
 * assessed without that, as its author wrote it. */
#ifndef LIB_RULE_PIN_POLICY_H
#define LIB_RULE_PIN_POLICY_H

#include "lib/rule/assess.h"

/* A Pod has ours from a template, a backup, or an earlier call in the same admission. */
struct additions additions_for_pod(const osfilter_pod *pod, const struct assessment *assessment,
                                   struct additions inherited);

/* While a pod has a scheduling gate, another controller has yet to place it. That may add selector
 * keys, and requirements to terms, but no term once there is one, and may remove nothing. So the pod
 * gets no guess, and exclusions only if it `has_terms` of its own. */
struct additions additions_for_gated_pod(const osfilter_pod *pod,
                                         const struct assessment *assessment,
                                         struct additions inherited, bool has_terms);

/* In the update that lifts the last gate. The result has all of the `earlier` exclusions, and the
 * earlier pin if that is stored, and not just from an earlier call in the same admission. */
struct additions additions_for_ungated_pod(const osfilter_pod *pod,
                                           const struct assessment *assessment,
                                           struct additions earlier, bool pin_is_stored);

/* Those of the `offered` architectures on which every image is known to run, wherever the pin and
 * the exclusions let the pod go. */
architecture_set architectures_to_tolerate(const osfilter_pod *pod,
                                           const struct assessment *assessment,
                                           struct additions additions, architecture_set offered);

/* Whether the pod has a platform to run on, but none with these. */
bool additions_strand_pod(const osfilter_pod *pod, const struct assessment *assessment,
                          struct additions additions);

/* A tool that compares locally replaces a list of terms whole, and would miss ours in it for ever.
 * So where the template `has_terms` of its own, a selector stands for the exclusions if it can. */
struct additions additions_for_template(const osfilter_pod *pod,
                                        const struct assessment *assessment,
                                        struct additions previous, bool images_changed,
                                        bool has_terms);

/* The one architecture whose selector would say all that the exclusions do; or 0. */
architecture_set architecture_to_select(const osfilter_pod *pod,
                                        const struct assessment *assessment,
                                        struct additions additions);

/* The part of `wanted` that is there already, written as it was. */
struct additions additions_among(struct additions wanted, struct additions earlier);

static inline bool exclude_alike(struct additions a, struct additions b)
{
    return exclusions_equal(a.exclusions, b.exclusions) && a.selected == b.selected;
}

static inline struct exclusions exclusions_in_terms(struct additions additions)
{
    return additions.selected ? (struct exclusions){ 0 } : additions.exclusions;
}

#endif
