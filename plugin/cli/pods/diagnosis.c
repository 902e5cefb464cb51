#include "cli/pods/diagnosis.h"

#include <stdlib.h>

#include "cli/pods/logs.h"
#include "common/systems.h"

const char *pod_state_name(enum pod_state state)
{
    static const char *const names[POD_STATE_COUNT] = { "misplaced", "unplaceable", "unpinned",
                                                        "ok" };
    return names[state];
}

const osfilter_verdict *judge_nodes(const struct pod_report *report, const osfilter_pod *pod)
{
    report->dump->lib->filter(pod, report->dump->nodes, report->verdicts, node_count(report->dump));
    return report->verdicts;
}

osfilter_assessment assess_parsed(const struct pod_dump *dump, const struct parsed_pod *parsed)
{
    osfilter_assessment assessment = { sizeof assessment };
    dump->lib->pod_assess(parsed->pod, &assessment);
    return assessment;
}

osfilter_platform_set fitting_platforms(const struct pod_dump *dump, const struct dumped_pod *pod,
                                        const osfilter_assessment *a)
{
    return a->platforms_fitting | (pod->status.runs ? listed_platform_of(dump, pod->node) : 0);
}

bool find_doubtful_image(const struct pod_dump *dump, const struct dumped_pod *pod,
                         osfilter_image_use *use)
{
    size_t index;
    *use = (osfilter_image_use){ sizeof *use };
    return dump->lib->pod_doubtful_image(pod->parsed.pod, dump->nodes, pod->node, &index) ==
               OSFILTER_OK &&
           dump->lib->pod_image(pod->parsed.pod, index, use) == OSFILTER_OK;
}

/* `excluded` is "KEY=V,V;KEY=V", and no architecture has the name of a build. */
static bool is_excluded(const char *excluded, const char *value)
{
    for (size_t len; *excluded; excluded += len + (excluded[len] != '\0')) {
        len = strcspn(excluded, "=,;");
        if (len > 0 && text_is((struct text){ excluded, len }, value))
            return true;
    }
    return false;
}

bool is_held_by_webhook(const struct pod_dump *dump, const struct dumped_pod *pod)
{
    const struct plugin *lib = dump->lib;
    bool has_added_os = false;
    if (pod->node_name[0])
        return false;
    for (size_t i = 0; (pod->added_os || pod->excluded) && i < node_count(dump); i++) {
        if (pod->added_os && strcmp(pod->added_os, lib->nodes_os(dump->nodes, i, NULL)) != 0)
            continue;
        has_added_os = true;
        if (pod->excluded && (is_excluded(pod->excluded, lib->nodes_arch(dump->nodes, i, NULL)) ||
                              is_excluded(pod->excluded, lib->nodes_build(dump->nodes, i, NULL))))
            return true;
    }
    return pod->added_os && !has_added_os && node_count(dump) > 0;
}

static bool blame(struct diagnosis *d, enum basis basis, const char *reason)
{
    d->basis = basis;
    d->reason = reason;
    return true;
}

static bool blame_verdict(const struct pod_report *report, struct diagnosis *d, enum basis basis,
                          osfilter_verdict verdict)
{
    d->verdict = verdict;
    return blame(d, basis, report->dump->lib->verdict_reason(verdict));
}

static osfilter_verdict verdict_on_its_node(const struct pod_report *report,
                                            const struct dumped_pod *pod)
{
    return pod->node == NO_NODE ? OSFILTER_FITS : judge_nodes(report, pod->parsed.pod)[pod->node];
}

/* A program that writes to its log is of an architecture that its node can run. */
static bool fails_for_doubtful_image(const struct pod_dump *dump, const struct dumped_pod *pod)
{
    const struct dumped_pod *witness = log_witness(pod);
    osfilter_image_use use;
    return (pod->status.crashes_at_once || pod->status.has_bare_start_error) &&
           (!witness || witness->log.is_empty) && find_doubtful_image(dump, pod, &use) &&
           strcmp(use.doubt, "runtime-class") != 0;
}

/* The rule says the most, then the kubelet or the runtime, and what is only inferred the least. */
static bool is_misplaced(const struct pod_report *report, struct diagnosis *d)
{
    const struct dumped_pod *pod = d->pod, *witness = log_witness(pod);
    osfilter_verdict verdict = pod->node_name[0] ? verdict_on_its_node(report, pod) : OSFILTER_FITS;
    bool is_guess = verdict == OSFILTER_ASSUMED_OS_MISMATCH;
    if (verdict != OSFILTER_FITS && !is_guess && !(is_image_verdict(verdict) && pod->status.runs))
        return blame_verdict(report, d, BY_VERDICT, verdict);
    d->error = witness ? witness->log.error : pod->status.platform_error;
    if (d->error)
        return blame(d, BY_ERROR, d->error->reason);
    if (fails_for_doubtful_image(report->dump, pod))
        return blame(d, BY_DOUBT, "image-doubtful");
    if (is_guess && pod->status.has_start_error)
        return blame_verdict(report, d, BY_VERDICT, verdict);
    return pod->runs_elsewhere && blame(d, BY_SIBLINGS, "FailsOnPlatform");
}

static osfilter_verdict commonest_verdict(const osfilter_verdict *verdicts, size_t count)
{
    size_t tally[UINT8_MAX + 1] = { 0 };
    osfilter_verdict commonest = verdicts[0];
    for (size_t i = 0; i < count; i++)
        if (++tally[verdicts[i]] > tally[commonest])
            commonest = verdicts[i];
    return commonest;
}

static bool fits_only_cordoned(const struct pod_dump *dump, const osfilter_verdict *verdicts)
{
    for (size_t i = 0; i < node_count(dump); i++)
        if (verdicts[i] == OSFILTER_FITS && !BUFFER_ITEMS(&dump->cordoned, bool)[i])
            return false;
    return true;
}

static bool fits_no_listed_platform(const struct pod_dump *dump, struct diagnosis *d,
                                    const osfilter_assessment *a)
{
    const struct dumped_pod *pod = d->pod;
    if (!dump->options.platforms || pod->status.has_succeeded || a->left_alone ||
        strcmp(pod->owner_kind, "DaemonSet") == 0 || fitting_platforms(dump, pod, a))
        return false;
    const char *finding = a->platforms_admitted ? a->image_finding : a->finding;
    return blame(d, BY_LIST, finding ? finding : "no-platform");
}

static bool fits_no_node(const struct pod_report *report, struct diagnosis *d,
                         const osfilter_assessment *a)
{
    const struct dumped_pod *pod = d->pod;
    size_t count = node_count(report->dump);
    if (pod->node_name[0] || count == 0)
        return false;
    if (pod->node != NO_NODE) {
        /* No scheduler guesses for a DaemonSet's pod. */
        osfilter_verdict verdict = verdict_on_its_node(report, pod);
        return verdict != OSFILTER_FITS && verdict != OSFILTER_ASSUMED_OS_MISMATCH &&
               blame_verdict(report, d, BY_VERDICT, verdict);
    }
    const osfilter_verdict *verdicts = judge_nodes(report, pod->parsed.pod);
    if (!memchr(verdicts, OSFILTER_FITS, count))
        return !(a->platforms_fitting & report->platforms_to_come) &&
               blame_verdict(report, d, BY_NO_FIT, commonest_verdict(verdicts, count));
    return !pod->tolerates_cordon && !pod->status.has_failed && !pod->status.has_succeeded &&
           fits_only_cordoned(report->dump, verdicts) && blame(d, BY_CORDON, "NodeUnschedulable");
}

/* Either OS counts, but only the builds and architectures that these nodes have. */
static bool may_land_where_images_fail(const struct pod_report *report,
                                       const struct dumped_pod *pod, const osfilter_assessment *a)
{
    bool has_opted_out = a->selects_os && a->schedulable == BOTH_SYSTEMS;
    if (!a->image_finding || has_opted_out)
        return false;
    if (a->ruled_out_by_images)
        return true;
    const osfilter_verdict *verdicts = judge_nodes(report, replacement_of(pod)->pod);
    return memchr(verdicts, OSFILTER_IMAGE_ARCH_MISMATCH, node_count(report->dump)) ||
           memchr(verdicts, OSFILTER_IMAGE_BUILD_MISMATCH, node_count(report->dump));
}

/* With a list, a finding counts only for a listed platform that the pod is not seen to run on. */
static const char *finding_of(const struct pod_report *report, const struct dumped_pod *pod,
                              const osfilter_assessment *a)
{
    if (!report->dump->options.platforms)
        return a->finding                                   ? a->finding
               : may_land_where_images_fail(report, pod, a) ? a->image_finding
                                                            : NULL;
    if (a->platforms_schedulable & ~fitting_platforms(report->dump, pod, a))
        return a->finding ? a->finding : a->image_finding;
    return a->finding && strcmp(a->finding, "os-unpinned") == 0 ? a->finding : NULL;
}

static bool runs_anyway(const struct pod_report *report, const struct dumped_pod *pod)
{
    return report->dump->images && pod->status.runs && !pod->status.has_succeeded &&
           is_image_verdict(verdict_on_its_node(report, pod));
}

/* A pod that runs where it rules the stated architecture out has settled the doubt. */
static bool may_land_where_doubted(const struct pod_dump *dump, const struct dumped_pod *pod,
                                   const osfilter_assessment *a)
{
    osfilter_image_use use = { sizeof use };
    return a->has_doubtful_image &&
           dump->lib->pod_image(replacement_of(pod)->pod, a->doubtful_image, &use) == OSFILTER_OK &&
           !(pod->status.runs && strcmp(use.doubt, "selection") == 0);
}

static bool is_unpinned(const struct pod_report *report, struct diagnosis *d,
                        const osfilter_assessment *a)
{
    const struct dumped_pod *pod = d->pod;
    if (pod->status.has_succeeded || a->left_alone || !a->schedulable || a->has_skip_label ||
        replacement_of(pod)->has_skip_label)
        return false;
    const char *finding = finding_of(report, pod, a);
    if (!finding)
        return may_land_where_doubted(report->dump, pod, a) && blame(d, BY_DOUBT, "image-doubtful");
    bool is_about_its_node = !report->dump->options.platforms && finding == a->image_finding;
    return blame(d, is_about_its_node && runs_anyway(report, pod) ? BY_RUNNING_ANYWAY : BY_FINDING,
                 finding);
}

static enum basis remark_on(const struct pod_report *report, const struct dumped_pod *pod,
                            const osfilter_assessment *a)
{
    if (pod->status.has_succeeded)
        return BY_NOTHING;
    if (runs_anyway(report, pod))
        return BY_RUNNING_ANYWAY;
    if (!pod->node_name[0] && a->platforms_fitting & report->platforms_to_come &&
        node_count(report->dump) > 0 &&
        !memchr(judge_nodes(report, pod->parsed.pod), OSFILTER_FITS, node_count(report->dump)))
        return BY_NODE_TO_COME;
    return a->has_doubtful_image ? BY_DOUBT : BY_NOTHING;
}

static enum pod_state diagnose(const struct pod_report *report, struct diagnosis *d)
{
    if (is_misplaced(report, d))
        return POD_MISPLACED;
    const osfilter_assessment a = assess_parsed(report->dump, replacement_of(d->pod));
    if (fits_no_listed_platform(report->dump, d, &a) || fits_no_node(report, d, &a))
        return POD_UNPLACEABLE;
    if (is_unpinned(report, d, &a))
        return POD_UNPINNED;
    d->basis = remark_on(report, d->pod, &a);
    return POD_OK;
}

static enum unseen what_is_unseen(const struct pod_dump *dump, const struct dumped_pod *pod)
{
    if (pod->status.crashed.len > 0 && !log_witness(pod))
        return UNSEEN_LOG;
    return pod->status.has_bare_start_error && !dump->images ? UNSEEN_IMAGES : UNSEEN_NOTHING;
}

bool diagnose_pods(struct pod_report *report)
{
    report->platforms_to_come = ALL_PLATFORMS;
    for (size_t i = 0; i < node_count(report->dump); i++)
        report->platforms_to_come &= ~listed_platform_of(report->dump, i);

    report->verdicts = malloc(node_count(report->dump) + 1);
    for (size_t i = 0; report->verdicts && i < dump_pod_count(report->dump); i++) {
        struct diagnosis d = { dump_pod_at(report->dump, i) };
        if (!d.pod->parsed.pod)
            continue;
        d.state = diagnose(report, &d);
        d.unseen = d.state == POD_MISPLACED ? UNSEEN_NOTHING : what_is_unseen(report->dump, d.pod);
        report->totals[d.state]++;
        report->ok_totals[d.basis] += d.state == POD_OK;
        report->unexplained += d.unseen != UNSEEN_NOTHING;
        buffer_append(&report->diagnoses, &d, sizeof d);
    }
    return report->verdicts != NULL;
}

void pod_report_free(struct pod_report *report)
{
    buffer_free(&report->diagnoses);
    free(report->verdicts);
}
