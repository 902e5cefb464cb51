#include "lib/rule/assess.h"

#include "lib/rule/doubt.h"
#include "lib/rule/guess.h"
#include "lib/rule/rule.h"
#include "lib/rule/schedulable.h"

/* ---- What keeps a pod off a system ----------------------------------------------------------- */

struct field {
    const char *path;
    const char *cause;
};

static const struct field selector_field = { "spec.nodeSelector", NULL };
static const struct field affinity_field = { "spec.affinity.nodeAffinity", "affinity" };
static const struct field runtime_class_field = { "spec.runtimeClassName", "runtime-class" };
static const struct field resources_field = { "spec.resources", "pod-resources" };

/* The field for which the system's kubelet refuses the pod; NULL if it does not. */
static const struct field *refused_for(const osfilter_pod *pod, osfilter_systems system)
{
    static const struct field sysctls = { "spec.securityContext.sysctls", "sysctls" };
    static const struct field os_label = { "metadata.labels[\"" OS_LABEL "\"]", "os-label" };
    static const struct field os_name = { "spec.os.name", "os-field" };

    /* In the verdicts' order and with no designators, so that a new one cannot be left out. */
    static const struct field *const fields[] = {
        NULL,             /* no verdict */
        NULL,             /* FITS */
        &sysctls,         /* SYSCTL_FORBIDDEN */
        &os_label,        /* POD_LABEL_MISMATCH */
        &os_name,         /* POD_OS_MISMATCH */
        &selector_field,  /* NODE_AFFINITY */
        &resources_field, /* POD_LEVEL_RESOURCES */
        NULL,             /* ASSUMED_OS_MISMATCH is ours, and not the kubelet's */
        &os_name,         /* NODE_OS_UNKNOWN */
        NULL,             /* IMAGE_OS_MISMATCH: images are assessed apart */
        NULL,             /* IMAGE_ARCH_MISMATCH */
        NULL,             /* IMAGE_BUILD_MISMATCH */
    };
    _Static_assert(COUNT_OF(fields) == VERDICT_LIMIT, "say whether the new verdict is a refusal");

    const struct field *field = fields[judge_system(pod, system)];
    /* The controller makes a pod for the node; then the class's selector keeps it Pending. */
    if (!field && has_selector_from_class_alone(pod) && !is_schedulable(&pod->selection, system)) {
        const struct selection own = own_selection(pod);
        field = is_schedulable(&own, system) ? &runtime_class_field : NULL;
    }
    return field;
}

static const struct field *unschedulable_for(const osfilter_pod *pod, osfilter_systems system)
{
    struct selection selection = own_selection(pod);
    if (is_schedulable(&selection, system))
        return NULL;
    selection.needs_term = false;
    return symbol_is_set(&selection.contested_label) || !is_schedulable(&selection, system)
               ? &selector_field
               : &affinity_field;
}

static void assess_system(const osfilter_pod *pod, osfilter_systems system, struct assessment *a)
{
    const struct field *refused = refused_for(pod, system);
    const struct field *unschedulable = unschedulable_for(pod, system);
    a->admitted |= refused ? 0 : system;
    a->schedulable |= unschedulable ? 0 : system;
    a->ruled_out_by[system] = refused ? refused->path : unschedulable ? unschedulable->path : NULL;
}

/* ---- The pin --------------------------------------------------------------------------------- */

static const char *reason_to_leave_alone(const osfilter_pod *pod)
{
    if (pod->is_mirror)
        return "mirror-pod";
    /* A virtual node may lack the OS label, so our selector would shut the pod out. */
    if (pod->seeks_virtual_node)
        return "virtual-node";
    return NULL;
}

/* EKS gives a Windows pod its address only if the selector says so; affinity does not count. */
static bool is_windows_by_affinity_alone(const osfilter_pod *pod)
{
    struct selection affinity_alone = pod->selection;
    affinity_alone.selected_labels = 0;
    return !symbol_is_set(&pod->selection.selector[LABEL_OS]) &&
           !is_schedulable(&affinity_alone, OSFILTER_LINUX);
}

/* Windows kubelets before 1.34 run a pod with spec.resources, so one may be living there. */
static const char *reason_to_doubt_resources(const osfilter_pod *pod, const struct assessment *a)
{
    if (has_image_conflict(a))
        return CAUSE_IMAGE;
    return pod->images.on_usual[USUAL_WINDOWS].os ? NULL : reason_to_doubt(pod, OSFILTER_LINUX);
}

static void pin_to(struct assessment *a, osfilter_systems system, struct field field)
{
    a->pin = (struct os_pin){ system, text_of(field.path) };
    a->cause = field.cause;
}

static void choose_pin(const osfilter_pod *pod, struct assessment *a)
{
    if (a->runs_on == BOTH_SYSTEMS) {
        if (is_one_system(a->fits_on) && !pod_has_its_node(pod)) {
            pin_to(a, a->fits_on, (struct field){ CAUSE_IMAGE, CAUSE_IMAGE });
        } else if (pod->guess.system && !a->has_no_platform) {
            pin_to(a, pod->guess.system, (struct field){ pod->guess.cause, pod->guess.cause });
            a->pin_is_guess = true;
        }
    } else if (a->runs_on != a->schedulable) {
        const struct field *field = refused_for(pod, BOTH_SYSTEMS ^ a->runs_on);
        field = field ? field : &runtime_class_field; /* which selects no declared platform there */
        const char *doubt = field == &resources_field ? reason_to_doubt_resources(pod, a) : NULL;
        a->pin_is_withheld = doubt;
        if (doubt)
            a->cause = doubt;
        else
            pin_to(a, a->runs_on, *field);
    } else if (a->runs_on == OSFILTER_WINDOWS && is_windows_by_affinity_alone(pod)) {
        pin_to(a, a->runs_on, affinity_field);
    }
}

/* ---- The whole ------------------------------------------------------------------------------- */

static void confine_to_declared(const osfilter_pod *pod, struct assessment *a)
{
    const osfilter_systems runs_on = fit_table_systems(&a->table, ADMITTED);
    a->has_no_platform = !runs_on;
    if (a->has_no_platform)
        return;
    a->schedulable = fit_table_systems(&a->table, SCHEDULABLE);
    a->admitted &= runs_on | ~a->schedulable;
    a->fits_on = a->runs_on = runs_on;
    a->cause = assessed_guess(pod, a).cause;
}

static struct assessment assess_in_cluster(const osfilter_pod *pod, size_t image_count)
{
    struct assessment a = { .left_alone = reason_to_leave_alone(pod), .cause = pod->guess.cause };
    assess_system(pod, OSFILTER_LINUX, &a);
    assess_system(pod, OSFILTER_WINDOWS, &a);
    a.fits_on = a.runs_on = a.admitted & a.schedulable;
    if (pod->platforms || (a.runs_on && pod_images_matter(&pod->images))) /* saves time */
        a.table = fit_table_of(pod, a.admitted, image_count);
    if (!a.runs_on)
        return a;

    if (pod->platforms)
        confine_to_declared(pod, &a);
    if (pod_images_matter(&pod->images) && !a.has_no_platform)
        a.fits_on &= fit_table_systems(&a.table, FITTING);
    if (a.left_alone)
        return a;
    choose_pin(pod, &a);
    a.exclusions = exclusions_beside(pod, &a, a.pin.system);
    return a;
}

static struct assessment assess_with(const osfilter_pod *pod, size_t image_count)
{
    const struct assessment declared = assess_in_cluster(pod, image_count);
    if (!pod->platforms ||
        !(declared.left_alone || (declared.has_no_platform && pod_has_its_node(pod))))
        return declared;

    /* The list says nothing of a virtual node, and a node that is named may be any. */
    osfilter_pod anywhere = *pod;
    anywhere.platforms = NULL;
    struct assessment a = assess_in_cluster(&anywhere, image_count);
    a.table = declared.table;
    return a;
}

struct assessment assess(const osfilter_pod *pod)
{
    return assess_with(pod, pod_images_count(&pod->images));
}

struct guess assessed_guess(const osfilter_pod *pod, const struct assessment *a)
{
    if (pod->platforms && pod->guess.system &&
        fit_table_systems(&a->table, SCHEDULABLE) != BOTH_SYSTEMS)
        return (struct guess){ 0, "platforms" };
    return pod->guess;
}

/* ---- What is left of its platforms ----------------------------------------------------------- */

struct fit_table platforms_left(const struct assessment *a, osfilter_systems pin,
                                struct exclusions exclusions)
{
    return fit_table_within(&a->table, pin ? pin : BOTH_SYSTEMS, exclusions);
}

struct exclusions exclusions_beside(const osfilter_pod *pod, const struct assessment *a,
                                    osfilter_systems pin)
{
    const struct exclusions none = { 0 };
    if (!pod_images_matter(&pod->images) || pod_has_its_node(pod))
        return none;
    const struct fit_table left =
        fit_table_within(&a->table, a->fits_on & (pin ? pin : BOTH_SYSTEMS), none);
    return exclusions_needed(&left);
}

static bool is_ours_to_place(const osfilter_pod *pod, const struct assessment *a)
{
    return !a->left_alone && !pod_has_its_node(pod);
}

bool needs_choice(const osfilter_pod *pod, const struct assessment *a, const struct fit_table *left)
{
    if (!is_ours_to_place(pod, a) || !fit_table_systems(left, FITTING))
        return false;
    return fit_table_falls_short(left, pod->platforms, ADMITTED) ||
           (has_selector_from_class_alone(pod) && !a->pin_is_withheld &&
            fit_table_falls_short(left, pod->platforms, SCHEDULABLE));
}

static bool doubt_matters(const osfilter_pod *pod, const struct assessment *a,
                          const struct fit_table *left, const struct image_use *use)
{
    unsigned in_doubt = 0, in_any_case = 0;
    for (size_t row = 0; row < PLATFORM_ROWS; row++) {
        const unsigned doubted =
            doubted_architectures(use, pod->platforms ? row_build(pod->platforms, row) : 0);
        in_doubt |= left->rows[row][FITTING] & doubted;
        in_any_case |= left->rows[row][FITTING] & ~doubted;
    }
    /* Where nothing would be written, believing it matters only if that leaves no platform. */
    if (!is_ours_to_place(pod, a) && (in_any_case || pod->is_mirror))
        return false;
    return in_doubt;
}

size_t doubtful_image(const osfilter_pod *pod, const struct assessment *a,
                      const struct fit_table *left)
{
    size_t i = 0;
    while (i < pod_images_count(&pod->images) &&
           !(pod_images_at(&pod->images, i)->doubt &&
             doubt_matters(pod, a, left, pod_images_at(&pod->images, i))))
        i++;
    return i;
}

const char *architecture_to_pin(const osfilter_pod *pod, const struct assessment *a,
                                const struct fit_table *left)
{
    const architecture_set architectures = fit_table_architectures(left, ADMITTED);
    if (!pod->platforms || !a->exclusions.values[EXCLUDED_ARCHITECTURES] ||
        __builtin_popcount(architectures) != 1)
        return NULL;
    return architecture_names[__builtin_ctz(architectures)];
}

/* ---- Findings -------------------------------------------------------------------------------- */

bool is_idle(const osfilter_pod *pod, const struct assessment *a)
{
    return a->has_no_platform && pod->is_daemon_set_template &&
           !fit_table_systems(&a->table, SCHEDULABLE);
}

const char *os_finding(const osfilter_pod *pod, const struct assessment *a)
{
    if (pod->is_mirror) /* The kubelet runs it from a file, and no scheduler sees it. */
        return NULL;
    if (!a->runs_on)
        return "os-conflict";
    if (a->left_alone || is_idle(pod, a))
        return NULL;
    if (a->has_no_platform)
        return "no-platform";
    if (a->runs_on != a->schedulable ||
        (pod->platforms && fit_table_falls_short(&a->table, pod->platforms, SCHEDULABLE)))
        return "os-not-scheduled";
    /* Images answer the question only where they are acted on, or have a finding of their own. */
    const osfilter_systems open = pod_has_its_node(pod) && a->fits_on ? a->runs_on : a->fits_on;
    return open == BOTH_SYSTEMS && !pod->selection.names_os ? "os-unpinned" : NULL;
}

const char *image_finding(const osfilter_pod *pod, const struct assessment *a)
{
    if (has_image_conflict(a))
        return pod->is_mirror ? NULL : "image-conflict";
    if (!is_ours_to_place(pod, a) || !pod_images_matter(&pod->images))
        return NULL;
    const struct fit_table left = platforms_left(a, a->pin.system, a->exclusions);
    if (a->fits_on != a->runs_on || !exclusions_are_empty(a->exclusions) ||
        fit_table_falls_short(&left, pod->platforms, ADMITTED))
        return "image-not-scheduled";
    return NULL;
}

size_t first_unfit_image(const osfilter_pod *pod, const struct assessment *assessment)
{
    /* Another image never widens where a pod runs, so the search can halve. */
    size_t low = 0, high = pod_images_count(&pod->images) - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        const struct assessment so_far = assess_with(pod, middle + 1);
        if (has_image_conflict(assessment) ? has_image_conflict(&so_far)
                                           : image_finding(pod, &so_far) != NULL)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static void note_unknown_os(const struct symbol *os, struct text *first)
{
    if (!first->data && symbol_is_set(os) && !system_named(symbol_text(os)))
        *first = symbol_text(os);
}

struct text unknown_os(const osfilter_pod *pod)
{
    const struct selection *selection = &pod->selection;
    struct text first = { 0 };
    note_unknown_os(&pod->os_label, &first);
    note_unknown_os(&pod->os_name, &first);
    note_unknown_os(&selection->selector[LABEL_OS], &first);
    note_unknown_os(&selection->selector[LABEL_BETA_OS], &first);

    const struct requirement *all = BUFFER_ITEMS(&selection->requirements, struct requirement);
    for (size_t i = 0; i < BUFFER_COUNT(&selection->requirements, struct requirement); i++)
        if (all[i].match == MATCH_IN && OS_LABELS & 1U << all[i].label)
            for (size_t j = 0; j < all[i].value_count; j++)
                note_unknown_os(requirement_value(selection, &all[i], j), &first);
    return first;
}
