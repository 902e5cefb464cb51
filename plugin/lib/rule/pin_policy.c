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

static struct exclusions choose_exclusions(const osfilter_pod *pod, const struct assessment *a,
                                           struct os_pin pin, struct exclusions earlier)
{
    osfilter_systems systems = a->fits_on & (pin.system ? pin.system : BOTH_SYSTEMS);
    struct exclusions needed =
        pin.system == a->pin.system ? a->exclusions : exclusions_beside(pod, a, pin.system);
    if (pod->images.are_all_read || exclusions_are_empty(earlier))
        return needed;
    struct exclusions both = exclusions_union(needed, earlier);
    return exclusions_leave_a_platform(pod, both, systems) ? both : needed;
}

struct additions additions_for_pod(const osfilter_pod *pod, const struct assessment *a,
                                   struct additions inherited)
{
    struct os_pin pin = inherited.pin;
    if (!pin.system || is_contradicted(pod, a, pin))
        pin = a->pin;
    if (pod_has_its_node(pod))
        return (struct additions){ pin, inherited.exclusions };
    return (struct additions){ pin, choose_exclusions(pod, a, pin, inherited.exclusions) };
}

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
    return (struct additions){ pin, choose_exclusions(pod, a, pin, earlier) };
}
