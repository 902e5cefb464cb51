/* One principle runs through this: evidence changes what we added, and a lack of it does not. */
#include "lib/rule/pin_policy.h"

#include "lib/rule/guess.h"

static bool is_contradicted(const osfilter_pod *pod, const struct assessment *a, struct os_pin pin)
{
    if (a->pin_is_withheld)
        return false;
    if (is_one_system(a->fits_on) && !pod_has_its_node(pod))
        return a->fits_on != pin.system;
    if (is_one_system(a->runs_on))
        return a->runs_on != pin.system;
    return a->runs_on && pod->has_host_process && pin.system == OSFILTER_LINUX &&
           text_is(pin.reason, CAUSE_DEFAULT_OS);
}

static struct os_pin pin_for_pod(const osfilter_pod *pod, const struct assessment *a,
                                 struct os_pin inherited)
{
    if (!inherited.system || is_contradicted(pod, a, inherited))
        return a->pin;
    return inherited;
}

static bool leaves_a_platform(const osfilter_pod *pod, const struct assessment *a,
                              struct additions additions)
{
    const osfilter_systems pinned = additions.pin.system ? additions.pin.system : BOTH_SYSTEMS;
    return exclusions_leave_a_platform(pod, additions.exclusions, a->fits_on & pinned);
}

static struct additions with_exclusions(const osfilter_pod *pod, const struct assessment *a,
                                        struct os_pin pin, struct exclusions earlier)
{
    const struct additions needed = { pin, pin.system == a->pin.system
                                               ? a->exclusions
                                               : exclusions_beside(pod, a, pin.system) };
    if (pod->images.are_all_read || exclusions_are_empty(earlier))
        return needed;
    const struct additions both = { pin, exclusions_union(needed.exclusions, earlier) };
    return leaves_a_platform(pod, a, both) ? both : needed;
}

/* ---- Pods ------------------------------------------------------------------------------------ */

struct additions additions_for_pod(const osfilter_pod *pod, const struct assessment *a,
                                   struct additions inherited)
{
    const struct os_pin pin = pin_for_pod(pod, a, inherited.pin);
    if (pod_has_its_node(pod))
        return (struct additions){ pin, inherited.exclusions };
    return with_exclusions(pod, a, pin, inherited.exclusions);
}

static bool is_guess(struct os_pin pin)
{
    return text_is(pin.reason, CAUSE_DEFAULT_OS) || text_is(pin.reason, CAUSE_HOST_PROCESS) ||
           text_is(pin.reason, CAUSE_LINUX_FIELD);
}

struct additions additions_for_gated_pod(const osfilter_pod *pod, const struct assessment *a,
                                         struct additions inherited, bool has_terms)
{
    if (pod_has_its_node(pod))
        return additions_for_pod(pod, a, inherited);
    struct os_pin pin = pin_for_pod(pod, a, inherited.pin);
    if (is_guess(pin))
        pin = a->pin_is_guess ? (struct os_pin){ 0 } : a->pin;
    if (!has_terms)
        return (struct additions){ pin };
    return with_exclusions(pod, a, pin, inherited.exclusions);
}

struct additions additions_for_ungated_pod(const osfilter_pod *pod, const struct assessment *a,
                                           struct additions earlier, bool pin_is_stored)
{
    if (!pin_is_stored)
        earlier.pin = pin_for_pod(pod, a, earlier.pin);
    const struct exclusions needed = exclusions_beside(pod, a, earlier.pin.system);
    const struct additions both = { earlier.pin, exclusions_union(needed, earlier.exclusions) };
    if (!leaves_a_platform(pod, a, both))
        return earlier;
    return both;
}

bool additions_strand_pod(const osfilter_pod *pod, const struct assessment *a,
                          struct additions additions)
{
    return !leaves_a_platform(pod, a, additions) &&
           leaves_a_platform(pod, a, (struct additions){ 0 });
}

/* ---- Templates ------------------------------------------------------------------------------- */

/* A pin that the template's own fields called for goes with them. One from a guess or an image rests
 * on what the template does not show, and removing it would start pods on the other OS's nodes. */
static bool template_keeps(const osfilter_pod *pod, const struct assessment *a, struct os_pin pin)
{
    if (a->pin_is_withheld)
        return pin.system == OSFILTER_WINDOWS ||
               (strcmp(a->cause, CAUSE_OTHER_SELECTOR) == 0 && !pod->windows_hint);
    if (a->runs_on != BOTH_SYSTEMS || pod_states_os(pod) || is_one_system(a->fits_on) ||
        is_contradicted(pod, a, pin))
        return false;
    if (text_is(pin.reason, CAUSE_IMAGE))
        return !pod->images.are_all_read || has_image_conflict(a);
    return text_is(pin.reason, CAUSE_DEFAULT_OS) && !pod->has_runtime_class &&
           !(pin.system == OSFILTER_LINUX && pod->windows_hint);
}

struct additions additions_for_template(const osfilter_pod *pod, const struct assessment *a,
                                        struct additions previous, bool images_changed)
{
    if (a->left_alone)
        return (struct additions){ 0 };
    struct os_pin pin = template_keeps(pod, a, previous.pin) ? previous.pin : a->pin;
    struct exclusions earlier = images_changed ? (struct exclusions){ 0 } : previous.exclusions;
    return with_exclusions(pod, a, pin, earlier);
}
