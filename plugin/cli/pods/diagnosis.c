#include "cli/pods/diagnosis.h"

#include "cli/pods/logs.h"
#include "common/systems.h"

const char *pod_state_name(enum pod_state state)
{
    static const char *const names[POD_STATE_COUNT] = { "misplaced", "unplaceable", "unpinned",
                                                        "ok" };
    return names[state];
}

/* An older kubelet may allow a field that the newest refuses. */
bool finding_holds(const struct dumped_pod *pod, const osfilter_assessment *a,
                   const osfilter_finding *finding)
{
    const osfilter_platform_set allowed = pod->siblings_run_on & a->schedulable & ~a->admitted;
    return !allowed || finding->platforms & a->schedulable & ~allowed;
}

const osfilter_finding *finding_of(const struct pod_report *report, const struct diagnosis *d)
{
    static const osfilter_finding for_want_of_memory = { .message = "" };

    const osfilter_assessment *a = assess_replacement(report->assessor, d->pod);
    for (size_t i = 0; i < a->finding_count; i++)
        if (a->findings[i]->rule->name == d->reason)
            return a->findings[i];
    return &for_want_of_memory;
}

bool rests_on_image_change(const struct pod_report *report, const struct diagnosis *d)
{
    const osfilter_platform_set own = listed_platform_of(report->dump, d->pod->node);
    if (d->basis != BY_FINDING || d->pod->change.kind == IMAGE_UNCHANGED)
        return false;
    const osfilter_finding *finding = finding_of(report, d);
    return finding->image_count > 0 && finding->platforms & own;
}

static bool has_unread_image(const struct pod_dump *dump, const struct parsed_pod *parsed)
{
    osfilter_image_use use = { sizeof use };
    for (size_t i = 0; dump->lib->pod_image(parsed->pod, i, &use) == OSFILTER_OK; i++)
        if (use.is_missing || use.error[0])
            return true;
    return false;
}

bool lacks_an_image(const struct pod_dump *dump, const struct dumped_pod *pod)
{
    return has_unread_image(dump, pod->parsed) ||
           (pod->template && has_unread_image(dump, pod->template));
}

bool find_failing_image(const struct pod_dump *dump, const struct dumped_pod *pod,
                        osfilter_image_use *use)
{
    const struct dumped_pod *witness = log_witness(pod);
    const char *container =
        witness && witness->log.error ? witness->log.container : pod->status.container;
    *use = (osfilter_image_use){ sizeof *use };
    for (size_t i = 0; dump->lib->pod_image(pod->parsed->pod, i, use) == OSFILTER_OK; i++)
        if (!use->is_volume && strcmp(use->container, container) == 0)
            return use->built_for[0];
    return false;
}

bool find_doubtful_image(const struct pod_dump *dump, const struct dumped_pod *pod,
                         osfilter_image_use *use)
{
    size_t index;
    *use = (osfilter_image_use){ sizeof *use };
    return dump->lib->pod_doubtful_image(pod->parsed->pod, dump->nodes, pod->node, &index) ==
               OSFILTER_OK &&
           dump->lib->pod_image(pod->parsed->pod, index, use) == OSFILTER_OK;
}

bool find_any_doubtful_image(const struct pod_dump *dump, const struct dumped_pod *pod,
                             osfilter_image_use *use)
{
    *use = (osfilter_image_use){ sizeof *use };
    for (size_t i = 0; dump->lib->pod_image(replacement_of(pod)->pod, i, use) == OSFILTER_OK; i++)
        if (use->doubt[0])
            return true;
    return false;
}

bool is_held_by_webhook(const struct pod_report *report, const struct dumped_pod *pod)
{
    const struct pod_dump *dump = report->dump;
    if (pod->node_name[0] || node_count(dump) == 0)
        return false;
    const osfilter_systems added =
        pod->added_os ? system_named(text_of(pod->added_os)) : BOTH_SYSTEMS;
    return (pod->added_os && !(added & dump->node_systems)) ||
           assess_replacement(report->assessor, pod)->excluded & dump->present &
               dump->lib->platforms_of(dump->options.platforms, added);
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

/* Verdicts believe a single manifest that is doubted only for how its architecture came to be
 * listed. While that doubt stands, the node is not known to be wrong. */
static osfilter_verdict verdict_on_its_node(const struct pod_report *report,
                                            const struct dumped_pod *pod)
{
    if (pod->node == NO_NODE)
        return OSFILTER_FITS;
    const osfilter_verdict verdict = judge_nodes(report->assessor, pod->parsed)[pod->node];
    const bool is_in_doubt =
        is_image_verdict(verdict) &&
        listed_platform_of(report->dump, pod->node) &
            assess_dumped(report->assessor, pod->parsed, (struct evidence){ 0 })->doubtful;
    return is_in_doubt ? OSFILTER_FITS : verdict;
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

/* Code that does not run where its image says it should has one of three causes. */
static enum basis basis_of_error(const struct pod_dump *dump, const struct diagnosis *d)
{
    const struct dumped_pod *pod = d->pod;
    osfilter_image_use use;
    if (d->error->suspect != SUSPECT_ARCHITECTURE || pod->node == NO_NODE ||
        find_doubtful_image(dump, pod, &use))
        return BY_ERROR;
    if (pod->runs_alike)
        return BY_BAD_COPY;
    if (!find_failing_image(dump, pod, &use))
        return BY_ERROR;
    return image_change_of(dump, &pod->image_ids, &use).kind == IMAGE_MOVED ? BY_OLD_COPY
                                                                            : BY_FALSE_CLAIM;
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
        return blame(d, basis_of_error(report->dump, d), d->error->reason);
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

static bool fits_some_node(const struct pod_report *report, const struct dumped_pod *pod)
{
    return memchr(judge_nodes(report->assessor, pod->parsed), OSFILTER_FITS,
                  node_count(report->dump));
}

/* Whether it fits a listed platform that no node has yet. */
static bool fits_a_node_to_come(const struct pod_dump *dump, const osfilter_assessment *a)
{
    return !dump->platforms->is_assumed && (a->fitting | a->doubtful) & ~dump->present;
}

/* A list from the Nodes leaves out those of an unknown architecture. */
static bool fits_a_node_left_out(const struct pod_report *report, const struct dumped_pod *pod,
                                 const osfilter_assessment *a)
{
    return report->dump->platforms->needs_nodes && !a->schedulable && fits_some_node(report, pod);
}

/* A DaemonSet's pod is not replaced once its node is gone, so only a change of image strands it. */
static bool has_unplaceable_finding(const struct pod_report *report, struct diagnosis *d,
                                    const osfilter_assessment *a)
{
    const bool may_be_stranded =
        !is_daemon_pod(d->pod) ||
        (d->pod->change.kind != IMAGE_UNCHANGED && listed_platform_of(report->dump, d->pod->node));
    if (d->pod->status.has_succeeded || !may_be_stranded || fits_a_node_left_out(report, d->pod, a))
        return false;
    for (size_t i = 0; i < a->finding_count; i++)
        if (a->findings[i]->rule->is_unplaceable && finding_holds(d->pod, a, a->findings[i]))
            return blame(d, BY_FINDING, a->findings[i]->rule->name);
    return false;
}

static bool fits_no_node(const struct pod_report *report, struct diagnosis *d)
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
    const osfilter_verdict *verdicts = judge_nodes(report->assessor, pod->parsed);
    if (!memchr(verdicts, OSFILTER_FITS, count))
        return !fits_a_node_to_come(report->dump, assess_replacement(report->assessor, pod)) &&
               blame_verdict(report, d, BY_NO_FIT, commonest_verdict(verdicts, count));
    return !pod->tolerates_cordon && !pod->status.has_failed && !pod->status.has_succeeded &&
           fits_only_cordoned(report->dump, verdicts) && blame(d, BY_CORDON, "NodeUnschedulable");
}

static bool runs_anyway(const struct pod_report *report, const struct dumped_pod *pod)
{
    return report->dump->images && pod->status.runs && !pod->status.has_succeeded &&
           is_image_verdict(verdict_on_its_node(report, pod));
}

static bool is_unpinned(struct diagnosis *d, const osfilter_assessment *a)
{
    if (d->pod->status.has_succeeded || !a->schedulable || a->has_skip_label ||
        replacement_of(d->pod)->has_skip_label)
        return false;
    for (size_t i = 0; i < a->finding_count; i++)
        if (finding_holds(d->pod, a, a->findings[i]))
            return blame(d, BY_FINDING, a->findings[i]->rule->name);
    return false;
}

/* That such pods run somewhere spares them a finding, but one node does not speak for all. */
static bool is_doubted(const struct pod_report *report, const struct dumped_pod *pod)
{
    osfilter_image_use use;
    return find_doubtful_image(report->dump, pod, &use) ||
           (find_any_doubtful_image(report->dump, pod, &use) &&
            assess_dumped(report->assessor, replacement_of(pod), (struct evidence){ 0 })->doubtful);
}

static enum basis remark_on(const struct pod_report *report, const struct dumped_pod *pod)
{
    const struct pod_dump *dump = report->dump;
    if (pod->status.has_succeeded)
        return BY_NOTHING;
    /* A sibling on its platform may already run the new image. */
    if (pod->change.kind != IMAGE_UNCHANGED)
        return listed_platform_of(dump, pod->node) & pod->siblings_run_on ? BY_NOTHING
                                                                          : BY_IMAGE_CHANGE;
    if (runs_anyway(report, pod))
        return BY_RUNNING_ANYWAY;
    if (is_doubted(report, pod))
        return BY_DOUBT;
    if (!pod->node_name[0] && node_count(dump) > 0 && !fits_some_node(report, pod) &&
        fits_a_node_to_come(dump, assess_replacement(report->assessor, pod)))
        return BY_NODE_TO_COME;
    return BY_NOTHING;
}

static enum pod_state diagnose(const struct pod_report *report, struct diagnosis *d)
{
    if (is_misplaced(report, d))
        return POD_MISPLACED;
    if (has_unplaceable_finding(report, d, assess_replacement(report->assessor, d->pod)) ||
        fits_no_node(report, d))
        return POD_UNPLACEABLE;
    if (is_unpinned(d, assess_replacement(report->assessor, d->pod)))
        return POD_UNPINNED;
    d->basis = remark_on(report, d->pod);
    return POD_OK;
}

static enum unseen what_is_unseen(const struct pod_dump *dump, const struct dumped_pod *pod)
{
    if (pod->status.crashed.len > 0 && !log_witness(pod))
        return UNSEEN_LOG;
    return pod->status.has_bare_start_error &&
                   (!dump->images || has_unread_image(dump, pod->parsed))
               ? UNSEEN_IMAGES
               : UNSEEN_NOTHING;
}

bool diagnose_pods(struct pod_report *report)
{
    report->assessor = assessor_new(report->dump);
    for (size_t i = 0; report->assessor && i < dump_pod_count(report->dump); i++) {
        struct diagnosis d = { dump_pod_at(report->dump, i) };
        if (!d.pod->parsed)
            continue;
        d.state = diagnose(report, &d);
        d.unseen = d.state == POD_MISPLACED ? UNSEEN_NOTHING : what_is_unseen(report->dump, d.pod);
        report->totals[d.state]++;
        buffer_append(&report->diagnoses, &d, sizeof d);
    }
    return report->assessor != NULL;
}

void pod_report_free(struct pod_report *report)
{
    buffer_free(&report->diagnoses);
    assessor_free(report->assessor);
}
