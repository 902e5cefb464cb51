#include "lib/rule/findings.h"

#include "lib/rule/finding_text.h"
#include "lib/rule/stale_pin.h"

struct inquiry {
    const osfilter_pod *pod;
    const struct assessment *a;
    struct fit_table table; /* what is left of the assessment's */
};

/* ---- What the pod says ----------------------------------------------------------------------- */

static bool finds_os_conflict(const struct inquiry *q, struct finding *out)
{
    out->platforms = platform_list_of(&q->a->list, BOTH_SYSTEMS);
    return !q->a->anywhere.runs_on;
}

static bool finds_no_platform(const struct inquiry *q, struct finding *out)
{
    out->platforms = platform_list_of(&q->a->list, BOTH_SYSTEMS);
    out->needs = q->a->pin.system && !q->a->pin_is_guess ? NEEDS_OS : 0;
    return lacks_a_platform(q->pod, q->a);
}

static bool finds_os_not_scheduled(const struct inquiry *q, struct finding *out)
{
    out->platforms = fit_table_only(q->table, SCHEDULABLE);
    out->needs = NEEDS_OS;
    return out->platforms && q->a->anywhere.runs_on && !lacks_a_platform(q->pod, q->a) &&
           !q->a->left_alone && !fails_on_named_node(q->pod, q->a);
}

static bool finds_os_unpinned(const struct inquiry *q, struct finding *out)
{
    const struct assessment *a = q->a;
    if (a->has_no_platform || a->left_alone || fit_table_only(a->table, SCHEDULABLE))
        return false;
    if (q->pod->selection.names_os || q->pod->lacks_runtime_class)
        return false;
    if (symbol_is_set(&q->pod->survey.named.name)) /* Its images are judged on that Node. */
        return false;
    out->platforms = q->table.sets[SCHEDULABLE] & ~platform_list_of(&a->list, a->pin.system);
    out->needs = NEEDS_OS;
    out->is_error = a->guess.system;
    /* Images answer the question only where they are acted on, or have a finding of their own. */
    if (pod_has_its_node(q->pod) && a->listed.fits_on)
        return a->listed.runs_on == BOTH_SYSTEMS;
    return a->listed.fits_on == BOTH_SYSTEMS;
}

/* ---- Its images ------------------------------------------------------------------------------ */

static uint64_t images_unfit_on(const struct inquiry *q, osfilter_platform_set platforms,
                                enum leniency leniency)
{
    const struct pod_images *images = &q->pod->images;
    uint64_t unfit = 0;
    for (size_t i = 0; platforms && i < pod_images_count(images); i++)
        if (platforms_unfit(images, pod_images_at(images, i), &q->a->list, leniency) & platforms)
            unfit |= UINT64_C(1) << i;
    return unfit;
}

static bool blame_images(const struct inquiry *q, osfilter_platform_set platforms,
                         struct finding *out)
{
    out->platforms = platforms;
    out->images = images_unfit_on(q, platforms, POSSIBLY) |
                  images_unfit_on(q, platforms & q->a->settled, settled_leniency(q->pod));
    return platforms;
}

/* The platforms of the Nodes that it selects, if its images fit none. A pod that names no pool or
 * node may just be waiting for a listed platform to get its first Node. */
static osfilter_platform_set selected_in_vain(const struct inquiry *q)
{
    const osfilter_pod *pod = q->pod;
    const bool is_tied = pod->has_node_name || symbol_is_set(&pod->selection.other_label);
    if (!is_tied && q->a->table.sets[FITTING] & ~pod->survey.present)
        return 0;
    if (q->a->left_alone || q->a->has_no_platform ||
        pod->survey.selected_unfit & q->a->seen.running)
        return 0;
    return pod->survey.selected_unfit;
}

/* For a node of which the list says nothing, only the OS can be told. */
static uint64_t images_for_other_os(const struct inquiry *q)
{
    const struct pod_images *images = &q->pod->images;
    uint64_t unfit = 0;
    for (size_t i = 0; i < pod_images_count(images); i++)
        for (osfilter_systems system = OSFILTER_LINUX; system <= OSFILTER_WINDOWS; system++)
            if (q->a->anywhere.runs_on & system &&
                image_misfit(images, pod_images_at(images, i), system_code(system), 0, POSSIBLY).os)
                unfit |= UINT64_C(1) << i;
    return unfit;
}

static bool finds_image_conflict(const struct inquiry *q, struct finding *out)
{
    if (fails_on_named_node(q->pod, q->a)) {
        out->platforms = q->pod->survey.named.platforms;
        out->images = q->pod->survey.named.unfit_images;
        return true;
    }
    if (!has_image_conflict(q->a))
        return blame_images(q, selected_in_vain(q), out);
    /* The list says nothing of a virtual node. */
    if (q->a->left_alone && q->a->anywhere.fits_on)
        return false;
    if (!blame_images(q, q->a->table.sets[ADMITTED], out))
        out->images = images_for_other_os(q);
    return true;
}

static bool finds_image_not_scheduled(const struct inquiry *q, struct finding *out)
{
    const struct assessment *a = q->a;
    if (!is_ours_to_place(q->pod, a) || has_image_conflict(a) || selected_in_vain(q))
        return false;
    out->needs = NEEDS_EXCLUSIONS | (a->listed.fits_on != a->listed.runs_on ? NEEDS_OS : 0);
    /* The other OS is the subject of os-unpinned. */
    const osfilter_systems meant = a->pin_is_guess && a->pin.system ? a->pin.system : BOTH_SYSTEMS;
    blame_images(q, fit_table_only(q->table, ADMITTED) & platform_list_of(&a->list, meant), out);
    /* A selector would keep it from platforms that its tag is built for. */
    for (uint64_t left = out->images; left; left &= left - 1)
        if (image_use_is_one_variant(pod_images_at(&q->pod->images, (size_t)__builtin_ctzll(left))))
            out->needs = 0;
    return out->platforms;
}

static bool finds_image_doubtful(const struct inquiry *q, struct finding *out)
{
    const struct fit_table left = fit_table_within(q->table, q->a->left);
    /* Where nothing would be written, a doubt matters only if no platform is sure. */
    if ((!is_ours_to_place(q->pod, q->a) && left.sets[SURE]) || selected_in_vain(q))
        return false;
    out->platforms = fit_table_only(left, FITTING);
    out->images = images_unfit_on(q, out->platforms, SURELY);
    return out->platforms;
}

static bool finds_stale_pin(const struct inquiry *q, struct finding *out)
{
    out->platforms = platforms_withheld(q->pod, q->a);
    out->needs = NEEDS_LIFTING;
    return out->platforms;
}

/* ---- The rules ------------------------------------------------------------------------------- */

static const struct rule rules[] = {
    {
        { "os-conflict", "The pod runs on no OS",
          "One of the pod's fields rules out Linux, and one rules out Windows.",
          "Change one of the fields that the message names.", .is_error = true,
          .is_unplaceable = true },
        finds_os_conflict,
        describe_os_conflict,
        .is_told_at_admission = true,
    },
    {
        { "no-platform", "The pod runs on none of the cluster's platforms",
          "Its own fields, selector or node affinity rule out each listed platform.",
          "Change what it asks for, or add its platform to the cluster and to the list.",
          .is_error = true, .is_unplaceable = true },
        finds_no_platform,
        describe_no_platform,
        .is_told_at_admission = true,
    },
    {
        { "os-not-scheduled", "The pod can be scheduled on an OS whose kubelet refuses it",
          "spec.os, the pod's own OS label, sysctls and pod-level resources bind the kubelet, but "
          "not the scheduler.",
          "Add kubernetes.io/os to the pod's nodeSelector.", .is_error = true },
        finds_os_not_scheduled,
        describe_os_not_scheduled,
    },
    {
        { "os-unpinned", "Nothing says which OS the pod is meant for",
          "No selector or required affinity names an OS, so the pod can land on Linux or on "
          "Windows.",
          "Add kubernetes.io/os to the pod's nodeSelector. For a multi-OS image, require the "
          "affinity kubernetes.io/os Exists." },
        finds_os_unpinned,
        describe_os_unpinned,
    },
    {
        { "image-conflict", "The pod can be scheduled only where its images cannot run",
          "No platform or Node that the pod selects has a variant of each of its images.",
          "Build the image for a platform that the pod selects, or use another image.",
          .is_error = true, .is_unplaceable = true },
        finds_image_conflict,
        describe_image_conflict,
        .is_told_at_admission = true,
    },
    {
        { "image-not-scheduled", "The pod can be scheduled where its images cannot run",
          "The scheduler does not know which OS, architecture and Windows build an image is built "
          "for.",
          "Add the selector or the affinity that the message names.", .is_error = true },
        finds_image_not_scheduled,
        describe_image_not_scheduled,
        .is_told_at_admission = true,
    },
    {
        { "image-doubtful", "The pod can be scheduled where its images may not run",
          "A single manifest may state a false platform, and a node may not take 32-bit code or "
          "code for a later processor.",
          "Select the platform that the image really runs on, or publish it as an index with an "
          "entry for each.",
          .is_error = true },
        finds_image_doubtful,
        describe_image_doubtful,
        .is_told_at_admission = true,
    },
    {
        { "stale-pin", "The pod is kept off an architecture that its images now fit",
          "Its kubernetes.io/arch was written for its images, which have since been built for "
          "another.",
          "Take the line out. To keep it, take out its comment." },
        finds_stale_pin,
        describe_stale_pin,
    },
};

_Static_assert(COUNT_OF(rules) == RULE_COUNT, "the count is that of the list");

const osfilter_rule *osfilter_rule_at(size_t index)
{
    return index < RULE_COUNT ? &rules[index].shown : NULL;
}

struct findings findings_of(const osfilter_pod *pod, const struct assessment *assessment,
                            osfilter_platform_set within)
{
    const struct inquiry inquiry = { pod, assessment, fit_table_within(assessment->table, within) };
    struct findings found;
    found.count = 0;
    if (pod->is_mirror) /* The kubelet runs it from a file, and no scheduler sees it. */
        return found;
    for (const struct rule *rule = rules; rule < rules + RULE_COUNT; rule++) {
        found.items[found.count] = (struct finding){ rule, rule->shown.is_error };
        found.count += rule->finds(&inquiry, &found.items[found.count]);
    }
    return found;
}
