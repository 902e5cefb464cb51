#include "cli/pods/diagnosis.h"

#include <stdlib.h>

#include "cli/util/terminal.h"
#include "common/systems.h"

const char *pod_state_name(enum pod_state state)
{
    static const char *const names[POD_STATE_COUNT] = { "misplaced", "unplaceable", "unpinned",
                                                        "ok" };
    return names[state];
}

size_t find_node(const struct pod_dump *dump, const char *name)
{
    size_t index = NO_NODE;
    dump->lib->nodes_find(dump->nodes, name, strlen(name), &index);
    return index;
}

static size_t node_count(const struct pod_report *report)
{
    return report->dump->lib->nodes_count(report->dump->nodes);
}

const osfilter_verdict *judge_nodes(const struct pod_report *report, const osfilter_pod *pod)
{
    report->dump->lib->filter(pod, report->dump->nodes, report->verdicts, node_count(report));
    return report->verdicts;
}

osfilter_assessment assess_parsed(const struct pod_dump *dump, const struct parsed_pod *parsed)
{
    osfilter_assessment assessment = { sizeof assessment };
    dump->lib->pod_assess(parsed->pod, &assessment);
    return assessment;
}

static bool blame_verdict(const struct pod_report *report, struct diagnosis *d,
                          osfilter_verdict verdict)
{
    d->verdict = verdict;
    d->reason = report->dump->lib->verdict_reason(verdict);
    return true;
}

static osfilter_verdict verdict_on_its_node(const struct pod_report *report,
                                            const struct diagnosis *d)
{
    return d->node == NO_NODE ? OSFILTER_FITS : judge_nodes(report, d->pod->parsed.pod)[d->node];
}

/* The rule says the most, then the kubelet or the runtime, and a guess the least. */
static bool is_misplaced(const struct pod_report *report, struct diagnosis *d)
{
    const struct pod_status *status = &d->pod->status;
    osfilter_verdict verdict =
        d->pod->node_name[0] ? verdict_on_its_node(report, d) : OSFILTER_FITS;
    bool is_guess = verdict == OSFILTER_ASSUMED_OS_MISMATCH;
    if (verdict != OSFILTER_FITS && !is_guess && !(is_image_verdict(verdict) && status->runs))
        return blame_verdict(report, d, verdict);
    if (status->platform_error) {
        d->reason = status->platform_error->reason;
        return true;
    }
    return is_guess && status->has_start_error && blame_verdict(report, d, verdict);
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

static bool is_unplaceable(const struct pod_report *report, struct diagnosis *d)
{
    size_t count = node_count(report);
    if (d->pod->node_name[0] || count == 0)
        return false;
    if (d->node != NO_NODE) {
        /* No scheduler guesses for a DaemonSet's pod. */
        osfilter_verdict verdict = verdict_on_its_node(report, d);
        return verdict != OSFILTER_FITS && verdict != OSFILTER_ASSUMED_OS_MISMATCH &&
               blame_verdict(report, d, verdict);
    }
    const osfilter_verdict *verdicts = judge_nodes(report, d->pod->parsed.pod);
    return !memchr(verdicts, OSFILTER_FITS, count) &&
           blame_verdict(report, d, commonest_verdict(verdicts, count));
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
    return memchr(verdicts, OSFILTER_IMAGE_ARCH_MISMATCH, node_count(report)) ||
           memchr(verdicts, OSFILTER_IMAGE_BUILD_MISMATCH, node_count(report));
}

static bool is_unpinned(const struct pod_report *report, struct diagnosis *d)
{
    const osfilter_assessment a = assess_parsed(report->dump, replacement_of(d->pod));
    if (d->pod->status.has_succeeded || a.left_alone || a.has_skip_label || !a.schedulable)
        return false;
    d->reason = a.finding                                        ? a.finding
                : may_land_where_images_fail(report, d->pod, &a) ? a.image_finding
                                                                 : NULL;
    return d->reason != NULL;
}

bool diagnose_pods(struct pod_report *report)
{
    report->verdicts = malloc(node_count(report) + 1);
    for (size_t i = 0; report->verdicts && i < dump_pod_count(report->dump); i++) {
        const struct dumped_pod *pod = dump_pod_at(report->dump, i);
        if (!pod->parsed.pod)
            continue;
        struct diagnosis d = { pod };
        d.node = find_node(report->dump, pod->node_name[0] ? pod->node_name : pod->only_node);
        d.state = is_misplaced(report, &d)     ? POD_MISPLACED
                  : is_unplaceable(report, &d) ? POD_UNPLACEABLE
                  : is_unpinned(report, &d)    ? POD_UNPINNED
                                               : POD_OK;
        report->totals[d.state]++;
        buffer_append(&report->diagnoses, &d, sizeof d);
    }
    return (report->verdicts && !report->diagnoses.failed) || complain("out of memory");
}

void pod_report_free(struct pod_report *report)
{
    buffer_free(&report->diagnoses);
    free(report->verdicts);
}
