/* One principle runs through this: evidence changes what we added, and a lack of it does not. */
#include "lib/rule/pin_policy.h"

#include "lib/rule/guess.h"

/* That a partial list has lost an OS, or each platform that the images fit, is no evidence. */
static struct system_fit known_systems(const struct assessment *a)
{
    const bool lacks_some =
        platform_list_systems(&a->list, ALL_PLATFORMS) != BOTH_SYSTEMS || has_image_conflict(a);
    return a->list.kind == LIST_PARTIAL && lacks_some ? a->anywhere : a->listed;
}

static bool is_contradicted(const osfilter_pod *pod, const struct assessment *a, struct os_pin pin)
{
    const struct system_fit known = known_systems(a);
    if (a->pin_is_withheld)
        return false;
    if (is_one_system(known.fits_on) && !pod_has_its_node(pod))
        return known.fits_on != pin.system;
    if (is_one_system(known.runs_on))
        return known.runs_on != pin.system;
    return known.runs_on && pod->has_host_process && pin.system == OSFILTER_LINUX &&
           text_is(pin.reason, CAUSE_DEFAULT_OS);
}

static struct os_pin pin_for_pod(const osfilter_pod *pod, const struct assessment *a,
                                 struct os_pin inherited)
{
    if (!inherited.system || is_contradicted(pod, a, inherited))
        return a->pin;
    return inherited;
}

static osfilter_systems systems_left(const struct assessment *a, struct os_pin pin)
{
    return known_systems(a).fits_on & (pin.system ? pin.system : BOTH_SYSTEMS);
}

static bool leaves_a_platform(const osfilter_pod *pod, const struct assessment *a,
                              struct additions additions)
{
    return exclusions_leave_a_platform(pod, &a->list, additions.exclusions,
                                       systems_left(a, additions.pin));
}

static struct exclusions unlisted(const struct assessment *a, osfilter_systems systems)
{
    return a->list.kind == LIST_PARTIAL
               ? exclusions_outside(&a->list, platform_list_of(&a->list, systems))
               : (struct exclusions){ 0 };
}

/* A doubt is settled anew, but for one about a platform that has left the list, and a DaemonSet's
 * once each platform that could settle it has. */
static struct exclusions still_settled(const osfilter_pod *pod, const struct assessment *a,
                                       osfilter_systems systems)
{
    const struct pod_images *images = &pod->images;
    if (images->has_lasting_doubt)
        return (struct exclusions){ 0 };
    const struct exclusions settled = exclusions_borne_out(images, systems, settled_leniency(pod));
    if (pod->is_daemon_set_template && !(a->table.sets[SURE] & platform_list_of(&a->list, systems)))
        return settled;
    return exclusions_among(settled, unlisted(a, systems));
}

/* Those of the earlier exclusions that nothing speaks against. */
static struct exclusions exclusions_kept(const osfilter_pod *pod, const struct assessment *a,
                                         struct os_pin pin, struct exclusions earlier)
{
    const struct pod_images *images = &pod->images;
    if (!images->are_all_read || exclusions_are_empty(earlier))
        return earlier;
    if (a->list.kind == LIST_EXACT)
        return (struct exclusions){ 0 };
    const osfilter_systems systems = systems_left(a, pin);
    return exclusions_among(earlier,
                            exclusions_union(exclusions_borne_out(images, systems, POSSIBLY),
                                             still_settled(pod, a, systems)));
}

static struct additions with_exclusions(const osfilter_pod *pod, const struct assessment *a,
                                        struct os_pin pin, struct exclusions earlier)
{
    const struct additions needed = { pin, exclusions_to_write(pod, a, pin.system) };
    const struct additions both = { pin, exclusions_union(needed.exclusions,
                                                          exclusions_kept(pod, a, pin, earlier)) };
    if (exclusions_equal(both.exclusions, needed.exclusions)) /* saves time */
        return needed;
    return leaves_a_platform(pod, a, both) ? both : needed;
}

/* ---- Pods ------------------------------------------------------------------------------------ */

struct additions additions_for_pod(const osfilter_pod *pod, const struct assessment *a,
                                   struct additions inherited)
{
    const struct os_pin pin = pin_for_pod(pod, a, inherited.pin);
    if (pod_has_its_node(pod))
        return (struct additions){ pin, inherited.exclusions, inherited.selected };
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
    /* The Node that settled a doubt may not be among those that the pod is yet to be given. */
    if (!has_terms || a->has_settled_doubt)
        return (struct additions){ pin };
    return with_exclusions(pod, a, pin, inherited.exclusions);
}

struct additions additions_for_ungated_pod(const osfilter_pod *pod, const struct assessment *a,
                                           struct additions earlier, bool pin_is_stored)
{
    if (!pin_is_stored)
        earlier.pin = pin_for_pod(pod, a, earlier.pin);
    const struct exclusions needed = exclusions_to_write(pod, a, earlier.pin.system);
    const struct additions both = { earlier.pin, exclusions_union(needed, earlier.exclusions) };
    if (!leaves_a_platform(pod, a, both))
        return earlier;
    return both;
}

/* A toleration lets a pod in, so here a lack of evidence does take back what we added. */
architecture_set architectures_to_tolerate(const osfilter_pod *pod, const struct assessment *a,
                                           struct additions additions, architecture_set offered)
{
    if (!offered) /* saves time */
        return 0;
    /* A tainted pool that has no Node gets one only for a pod that tolerates it. */
    struct platform_list list = a->list;
    for (unsigned left = offered; left; left &= left - 1)
        platform_list_add(&list, OSFILTER_LINUX, (architecture_set)(left & -left), 0);

    const struct fit_table table = fit_table_of(pod, a->anywhere.runs_on, &list);
    const osfilter_platform_set reached =
        table.sets[SCHEDULABLE] & ~platform_list_excluded(&list, additions.exclusions) &
        platform_list_of(&list, additions.pin.system ? additions.pin.system : BOTH_SYSTEMS);
    const osfilter_platform_set proven =
        table.sets[ADMITTED] & platforms_proven(&pod->images, &list);
    return offered & platform_list_architectures(&list, reached) &
           ~platform_list_architectures(&list, reached & ~proven);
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
static bool template_keeps(const osfilter_pod *pod, const struct assessment *a, struct os_pin pin,
                           bool images_changed)
{
    const struct system_fit known = known_systems(a);
    if (a->pin_is_withheld)
        return pin.system == OSFILTER_WINDOWS ||
               (strcmp(a->cause, CAUSE_OTHER_SELECTOR) == 0 && !pod->windows_hint);
    if (a->anywhere.runs_on != BOTH_SYSTEMS || is_contradicted(pod, a, pin))
        return false;
    /* The same images called for it among platforms that may have left the list since. */
    if (text_is(pin.reason, CAUSE_IMAGE) && !images_changed && a->list.kind == LIST_PARTIAL &&
        a->listed.fits_on != BOTH_SYSTEMS)
        return true;
    if (known.runs_on != BOTH_SYSTEMS)
        return false;
    if (is_one_system(known.fits_on))
        return !a->pin.system && !pod_has_its_node(pod); /* as the other OS has left the list */
    if (pod_states_os(pod))
        return false;
    if (text_is(pin.reason, CAUSE_IMAGE))
        return !pod->images.are_all_read || has_image_conflict(a);
    return text_is(pin.reason, CAUSE_DEFAULT_OS) && !pod_has_runtime_class(pod) &&
           !(pin.system == OSFILTER_LINUX && pod->windows_hint);
}

static bool selects_architecture(const osfilter_pod *pod)
{
    return pod->selection.own_labels & 1U << LABEL_ARCH;
}

/* A selector also keeps it off the architectures that a partial list lacks. Where its images are
 * not known, the one that was selected before stands for those. */
architecture_set architecture_to_select(const osfilter_pod *pod, const struct assessment *a,
                                        struct additions additions)
{
    const unsigned *excluded = additions.exclusions.values;
    if (!excluded[EXCLUDED_ARCHITECTURES] || excluded[EXCLUDED_BUILDS] || selects_architecture(pod))
        return 0;
    const osfilter_systems systems = systems_left(a, additions.pin);
    const unsigned unlisted_but_fitting =
        additions.selected && !pod->images.are_all_read
            ? additions.selected
            : unlisted(a, systems).values[EXCLUDED_ARCHITECTURES] &
                  ~exclusions_borne_out(&pod->images, systems, AS_STATED)
                       .values[EXCLUDED_ARCHITECTURES];
    const osfilter_platform_set listed = a->table.sets[ADMITTED] & platforms_left(a, additions);
    const unsigned left = (platform_list_architectures(&a->list, listed) | unlisted_but_fitting) &
                          ~excluded[EXCLUDED_ARCHITECTURES];
    return __builtin_popcount(left) == 1 ? (architecture_set)left : 0;
}

struct additions additions_for_template(const osfilter_pod *pod, const struct assessment *a,
                                        struct additions previous, bool images_changed,
                                        bool has_terms)
{
    if (a->left_alone)
        return (struct additions){ 0 };
    /* That the same images now fit only the other OS's listed platforms is no reason to move there. */
    struct assessment staying = *a;
    if (a->list.kind == LIST_PARTIAL && !images_changed &&
        previous.pin.system & a->anywhere.fits_on & ~a->listed.fits_on)
        staying.listed.fits_on = 0;
    struct os_pin pin = a->pin;
    if (template_keeps(pod, &staying, previous.pin, images_changed)) {
        pin = previous.pin;
        a = &staying;
    }
    /* What kept the old images off a listed platform must not keep unread ones off it. */
    if (images_changed && !pod->images.are_all_read) {
        previous.exclusions =
            exclusions_among(previous.exclusions, unlisted(a, systems_left(a, pin)));
        previous.selected = 0;
    }
    if (selects_architecture(pod))
        previous.exclusions.values[EXCLUDED_ARCHITECTURES] = 0;

    struct additions wanted = with_exclusions(pod, a, pin, previous.exclusions);
    const struct additions as_before = { pin, wanted.exclusions, previous.selected };
    wanted.selected = has_terms ? architecture_to_select(pod, a, as_before) : 0;
    return wanted;
}

/* ---- Either ---------------------------------------------------------------------------------- */

struct additions additions_among(struct additions wanted, struct additions earlier)
{
    const architecture_set selected = wanted.selected & earlier.selected;
    return (struct additions){
        .pin = wanted.pin.system == earlier.pin.system ? earlier.pin : (struct os_pin){ 0 },
        .exclusions =
            selected ? earlier.exclusions : exclusions_among(wanted.exclusions, earlier.exclusions),
        .selected = selected,
        .tolerated = wanted.tolerated & earlier.tolerated,
    };
}
