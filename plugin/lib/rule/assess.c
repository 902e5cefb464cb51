#include "lib/rule/assess.h"

#include "lib/rule/assumed_list.h"
#include "lib/rule/guess.h"
#include "lib/rule/refusal.h"
#include "lib/rule/schedulable.h"

/* ---- Where it can run ------------------------------------------------------------------------ */

static const char *reason_to_leave_alone(const osfilter_pod *pod)
{
    if (pod->is_mirror)
        return "mirror-pod";
    /* A virtual node may lack the OS label, so our selector would shut the pod out. */
    if (pod->seeks_virtual_node)
        return "virtual-node";
    return NULL;
}

/* Returns the systems whose nodes would start it. */
static osfilter_systems assess_anywhere(const osfilter_pod *pod, struct system_fit *fit)
{
    osfilter_systems admitted = 0;
    for (osfilter_systems system = OSFILTER_LINUX; system <= OSFILTER_WINDOWS; system++) {
        admitted |= refusing_field(pod, system) ? 0 : system;
        fit->schedulable |= unschedulable_field(pod, system) ? 0 : system;
    }
    fit->runs_on = fit->schedulable & admitted;
    fit->fits_on = fit->runs_on & pod_images_systems(&pod->images);
    return admitted;
}

/* The pod loses nothing by keeping off a platform in doubt, as long as it has a Node to go to. That
 * Node is of the same OS, so that a doubt never moves a pod to the other. */
static void settle_doubts(const osfilter_pod *pod, struct assessment *a)
{
    const struct pod_images *images = &pod->images;
    if (!images->are_all_read || images->has_lasting_doubt)
        return;
    osfilter_platform_set *sets = a->table.sets, unfit = 0;
    const osfilter_systems sure_on = platform_list_systems(&a->list, sets[SURE]);
    a->settled = platform_list_of(&a->list, pod->survey.surely_open & sure_on);
    for (size_t i = 0; a->settled && i < pod_images_count(images); i++)
        unfit |= platforms_unfit(images, pod_images_at(images, i), &a->list, settled_leniency(pod));
    a->has_settled_doubt = sets[FITTING] & unfit & a->settled;
    sets[FITTING] &= ~(unfit & a->settled);
}

static void weigh_evidence(struct assessment *a)
{
    osfilter_platform_set *sets = a->table.sets;
    for (size_t fit = FITTING; fit < FIT_COUNT; fit++)
        sets[fit] = (sets[fit] & ~a->seen.failing) | (sets[ADMITTED] & a->seen.running);
}

static struct system_fit listed_systems(const osfilter_pod *pod, const struct assessment *a)
{
    const osfilter_platform_set *sets = a->table.sets;
    if (!sets[ADMITTED] && !is_ours_to_place(pod, a)) /* Its node is not a listed one. */
        return a->anywhere;
    if (!sets[ADMITTED])
        return (struct system_fit){ a->anywhere.schedulable, a->anywhere.runs_on,
                                    a->anywhere.runs_on };
    return (struct system_fit){ platform_list_systems(&a->list, sets[SCHEDULABLE]),
                                platform_list_systems(&a->list, sets[ADMITTED]),
                                platform_list_systems(&a->list, sets[FITTING]) };
}

/* Where the list leaves one OS there is nothing to guess, unless it may lack the other. Even then a
 * guess does not take the pod to a listed OS that it has no platform of. */
static struct guess guess_for_list(const osfilter_pod *pod, const struct assessment *a)
{
    const osfilter_systems selected = platform_list_systems(&a->list, a->table.sets[SCHEDULABLE]);
    if (!pod->guess.system || selected == BOTH_SYSTEMS)
        return pod->guess;
    if (a->list.kind != LIST_EXACT &&
        (!(selected & ~pod->guess.system) || !platform_list_of(&a->list, pod->guess.system)))
        return pod->guess;
    return (struct guess){ 0, "platforms" };
}

/* ---- The pin --------------------------------------------------------------------------------- */

/* EKS gives a Windows pod its address only if the selector says so; affinity does not count. */
static bool is_windows_by_affinity_alone(const osfilter_pod *pod)
{
    struct selection affinity_alone = pod->selection;
    affinity_alone.selected_labels = 0;
    return !symbol_is_set(&pod->selection.selector[LABEL_OS]) &&
           !is_schedulable(&affinity_alone, OSFILTER_LINUX);
}

/* Windows kubelets before 1.34 run a pod with spec.resources, so one may be living there. */
static const char *reason_to_withhold_pin(const osfilter_pod *pod, const struct assessment *a)
{
    if (has_image_conflict(a))
        return CAUSE_IMAGE;
    return pod_images_systems(&pod->images) & OSFILTER_WINDOWS
               ? sign_of_other_os(pod, OSFILTER_LINUX)
               : NULL;
}

static void pin_to(struct assessment *a, osfilter_systems system, struct field field)
{
    a->pin = (struct os_pin){ system, text_of(field.path) };
    a->cause = field.cause;
}

/* For a pod whose own fields allow both systems. */
static void pin_by_evidence(const osfilter_pod *pod, struct assessment *a, osfilter_systems fits_on)
{
    const osfilter_systems seen_on = platform_list_systems(&a->list, a->seen.running);
    if (is_one_system(fits_on) && !pod_has_its_node(pod)) {
        pin_to(a, fits_on, (struct field){ CAUSE_IMAGE, CAUSE_IMAGE });
    } else if (seen_on && !pod->selection.names_os) {
        pin_to(a, is_one_system(seen_on) ? seen_on : 0, (struct field){ "running", "running" });
        a->pin_is_guess = true;
    } else if (a->guess.system) {
        pin_to(a, a->guess.system, (struct field){ a->guess.cause, a->guess.cause });
        a->pin_is_guess = true;
        a->pin_is_precaution = has_image_conflict(a);
    }
}

static void pin_by_refusal(const osfilter_pod *pod, struct assessment *a, osfilter_systems runs_on)
{
    const struct field *field = refusing_field(pod, BOTH_SYSTEMS ^ runs_on);
    field = field ? field : &runtime_class_field; /* which selects no listed platform there */
    const char *reason = field == &resources_field ? reason_to_withhold_pin(pod, a) : NULL;
    a->pin_is_withheld = reason;
    if (reason)
        a->cause = reason;
    else
        pin_to(a, runs_on, *field);
}

/* The guess gives way to images that name an OS, and reading them must not cost a pod its pin. */
static bool images_stand_in_for_guess(const osfilter_pod *pod, const struct assessment *a)
{
    return strcmp(pod->guess.cause, CAUSE_IMAGE) == 0 && a->anywhere.runs_on == BOTH_SYSTEMS &&
           a->anywhere.fits_on == a->listed.fits_on;
}

static void choose_pin(const osfilter_pod *pod, struct assessment *a)
{
    const struct system_fit listed = a->listed, anywhere = a->anywhere;
    if (listed.runs_on == BOTH_SYSTEMS && !a->has_no_platform) {
        pin_by_evidence(pod, a, listed.fits_on);
        return;
    }
    if (listed.runs_on != listed.schedulable) {
        a->pin_is_precaution = a->has_no_platform && !lacks_a_platform(pod, a);
        pin_by_refusal(pod, a, listed.runs_on);
        return;
    }

    a->pin_is_precaution = true;
    if (listed.runs_on == OSFILTER_WINDOWS && is_windows_by_affinity_alone(pod)) {
        pin_to(a, OSFILTER_WINDOWS, affinity_field);
    } else if (a->list.kind != LIST_EXACT && anywhere.runs_on != anywhere.schedulable) {
        pin_by_refusal(pod, a, anywhere.runs_on);
    } else if (anywhere.runs_on == BOTH_SYSTEMS && a->guess.system) {
        pin_to(a, a->guess.system, (struct field){ a->guess.cause, a->guess.cause });
        a->pin_is_guess = true;
    } else if (a->list.kind != LIST_EXACT && images_stand_in_for_guess(pod, a)) {
        pin_to(a, anywhere.fits_on, (struct field){ CAUSE_IMAGE, CAUSE_IMAGE });
    }
}

/* ---- Exclusions ------------------------------------------------------------------------------ */

osfilter_platform_set platforms_left(const struct assessment *a, struct additions additions)
{
    const osfilter_systems pinned = additions.pin.system ? additions.pin.system : BOTH_SYSTEMS;
    return platform_list_of(&a->list, pinned) &
           ~platform_list_excluded(&a->list, additions.exclusions);
}

static struct exclusions exclusions_beside(const osfilter_pod *pod, const struct assessment *a,
                                           osfilter_systems pin)
{
    if (!fit_table_only(a->table, ADMITTED) || pod_has_its_node(pod))
        return (struct exclusions){ 0 };
    const osfilter_systems systems = a->listed.fits_on & (pin ? pin : BOTH_SYSTEMS);
    return exclusions_needed(&a->list,
                             fit_table_within(a->table, platform_list_of(&a->list, systems)));
}

struct exclusions exclusions_to_write(const osfilter_pod *pod, const struct assessment *a,
                                      osfilter_systems pin)
{
    struct exclusions exclusions = exclusions_beside(pod, a, pin);
    if (a->list.kind == LIST_ASSUMED)
        exclusions.values[EXCLUDED_ARCHITECTURES] = 0;
    return exclusions;
}

/* ---- The whole ------------------------------------------------------------------------------- */

struct assessment assess(const osfilter_pod *pod, struct evidence seen)
{
    struct assessment a = { pod_platform_list(pod), .left_alone = reason_to_leave_alone(pod),
                            .seen = seen };
    const osfilter_systems admitted = assess_anywhere(pod, &a.anywhere);
    a.table = a.list.kind == LIST_ASSUMED ? fit_table_assuming(pod, admitted, &a.list)
                                          : fit_table_of(pod, admitted, &a.list);
    settle_doubts(pod, &a);
    weigh_evidence(&a);
    a.listed = listed_systems(pod, &a);
    a.has_no_platform = a.anywhere.runs_on && !a.table.sets[ADMITTED];
    a.guess = guess_for_list(pod, &a);
    a.cause = a.guess.cause;
    if (a.anywhere.runs_on && !a.left_alone) {
        choose_pin(pod, &a);
        a.exclusions = exclusions_beside(pod, &a, a.pin.system);
    }
    a.left = platforms_left(&a, (struct additions){ a.pin, a.exclusions });
    return a;
}

bool needs_choice(const osfilter_pod *pod, const struct assessment *a)
{
    const struct fit_table left = fit_table_within(a->table, a->left);
    if (!is_ours_to_place(pod, a) || !left.sets[FITTING])
        return false;
    return fit_table_only(left, ADMITTED) ||
           (has_selector_from_class_alone(pod) && !a->pin_is_withheld &&
            fit_table_only(left, SCHEDULABLE));
}

bool lacks_a_platform(const osfilter_pod *pod, const struct assessment *a)
{
    /* The list says nothing of a virtual node, and a node that is named may be any. */
    if (!a->has_no_platform || !is_ours_to_place(pod, a))
        return false;
    /* A DaemonSet that selects no listed platform makes no pods. */
    return a->table.sets[SCHEDULABLE] ||
           (!pod->is_daemon_set_template && a->list.kind != LIST_ASSUMED);
}
