#include "cli/pods/message.h"

#include "cli/pods/logs.h"
#include "common/labels.h"

void put_node_platform(const struct pod_dump *dump, size_t node, struct buffer *out)
{
    const char *os = dump->lib->nodes_os(dump->nodes, node, NULL);
    const char *architecture = dump->lib->nodes_arch(dump->nodes, node, NULL);
    const char *build = dump->lib->nodes_build(dump->nodes, node, NULL);
    buffer_printf(out, "%s%s%s%s%s", os[0] ? os : "<unknown>", architecture[0] ? "/" : "",
                  architecture, build[0] ? " " : "", build);
}

void put_qualified_name(const char *namespace, const char *name, struct buffer *out)
{
    buffer_printf(out, "%s%s%s", namespace, namespace[0] ? "/" : "", name[0] ? name : "<unnamed>");
}

/* ---- On one node ----------------------------------------------------------------------------- */

static void put_image_and_node(const struct pod_dump *dump, const struct dumped_pod *pod,
                               struct buffer *out)
{
    size_t index;
    osfilter_image_use use = { sizeof use };
    if (dump->lib->pod_unfit_image(pod->parsed.pod, dump->nodes, pod->node, &index) ==
            OSFILTER_OK &&
        dump->lib->pod_image(pod->parsed.pod, index, &use) == OSFILTER_OK)
        buffer_printf(out, "%s is for %s, and the node is ", use.image, use.built_for);
    put_node_platform(dump, pod->node, out);
}

static void put_rejection(const struct pod_dump *dump, const struct diagnosis *d,
                          struct buffer *out)
{
    bool is_bound = d->pod->node_name[0];
    if (!is_bound)
        buffer_printf(out, "its DaemonSet made it for %s, but ", d->pod->only_node);
    if (is_image_verdict(d->verdict)) {
        put_image_and_node(dump, d->pod, out);
        return;
    }
    if (d->verdict == OSFILTER_ASSUMED_OS_MISMATCH)
        buffer_puts(out, "it fails to start, and ");
    buffer_puts(out, is_bound ? "its node (" : "that node (");
    put_node_platform(dump, d->pod->node, out);

    /* The library's words follow a count of nodes, and here there is one. */
    const char *words = dump->lib->verdict_message(d->verdict);
    if (text_starts_with(text_of(words), "node(s) "))
        words += strlen("node(s) ");
    buffer_printf(out, ") %s", words);
}

static void put_doubt(const struct pod_dump *dump, const struct diagnosis *d, struct buffer *out)
{
    osfilter_image_use use;
    if (!find_doubtful_image(dump, d->pod, &use) && !find_any_doubtful_image(dump, d->pod, &use))
        return;
    if (d->state == POD_MISPLACED) {
        buffer_puts(out, "its image is likely not built for its node, which is ");
        put_node_platform(dump, d->pod->node, out);
    } else {
        buffer_puts(out, "its platform is in doubt");
    }
    buffer_printf(out, ": %s %s", use.image, use.doubt_message);
}

static void put_platform_error(const struct pod_dump *dump, const struct diagnosis *d,
                               struct buffer *out)
{
    buffer_puts(out, d->error->meaning);
    if (d->pod->node != NO_NODE) {
        buffer_puts(out, " (the node is ");
        put_node_platform(dump, d->pod->node, out);
        buffer_putc(out, ')');
    }
    osfilter_image_use use;
    if (d->error->suspect == SUSPECT_ARCHITECTURE && find_doubtful_image(dump, d->pod, &use))
        buffer_printf(out, "; image-doubtful: %s %s", use.image, use.doubt_message);
}

static void put_siblings(const struct pod_dump *dump, const struct dumped_pod *pod,
                         struct buffer *out)
{
    buffer_puts(out, "the platform is the likely cause: its owner's pods all fail on ");
    put_node_platform(dump, pod->node, out);
    buffer_printf(out, ", and %s %s on ", pod->runs_elsewhere->name,
                  pod->runs_elsewhere->status.has_succeeded ? "succeeded" : "runs");
    put_node_platform(dump, pod->runs_elsewhere->node, out);
}

static void put_running_anyway(const struct pod_report *report, const struct dumped_pod *pod,
                               struct buffer *out)
{
    bool is_emulated =
        judge_nodes(report->assessor, &pod->parsed)[pod->node] == OSFILTER_IMAGE_ARCH_MISMATCH;
    buffer_puts(out, is_emulated ? "it runs, probably emulated: "
                                 : "it runs, perhaps from an earlier image of that name: ");
    put_image_and_node(report->dump, pod, out);
}

/* ---- On every node --------------------------------------------------------------------------- */

static void put_no_fit(const struct pod_report *report, const struct dumped_pod *pod,
                       struct buffer *out)
{
    const struct pod_dump *dump = report->dump;
    const osfilter_verdict *verdicts = judge_nodes(report->assessor, &pod->parsed);
    size_t tally[UINT8_MAX + 1] = { 0 };
    for (size_t i = 0; i < node_count(dump); i++)
        tally[verdicts[i]]++;
    const char *lead = "no node's platform fits: ";
    for (size_t verdict = 0; verdict < COUNT_OF(tally); verdict++) {
        if (tally[verdict] == 0)
            continue;
        buffer_printf(out, "%s%zu %s", lead, tally[verdict],
                      dump->lib->verdict_message((osfilter_verdict)verdict));
        lead = ", ";
    }
}

static void put_cordoned(const struct pod_report *report, const struct dumped_pod *pod,
                         struct buffer *out)
{
    const struct pod_dump *dump = report->dump;
    const osfilter_verdict *verdicts = judge_nodes(report->assessor, &pod->parsed);
    size_t count = 0;
    buffer_puts(out, "every node whose platform fits is cordoned: ");
    for (size_t i = 0; i < node_count(dump); i++)
        if (verdicts[i] == OSFILTER_FITS && count++ < MOST_NAMED)
            buffer_printf(out, "%s%s", count > 1 ? ", " : "",
                          dump->lib->nodes_name(dump->nodes, i, NULL));
    if (count > MOST_NAMED)
        buffer_printf(out, " and %zu more", count - MOST_NAMED);
}

static void put_webhook_additions(const struct pod_report *report, const struct dumped_pod *pod,
                                  const char *lead, struct buffer *out)
{
    const osfilter_assessment *a = assess_replacement(report->assessor, pod);
    if (pod->added_os || a->excluded)
        buffer_printf(out, "%sosfilter's webhook ", lead);
    if (pod->added_os)
        buffer_printf(out, "added the selector " OS_LABEL "=%s, %s%s%s", pod->added_os,
                      pod->added_for ? "for the reason " : "for no recorded reason",
                      pod->added_for ? pod->added_for : "", a->excluded ? ", and " : "");
    if (a->excluded) {
        buffer_puts(out, "keeps it off ");
        put_platforms(out, report->dump->lib, a->platforms, a->excluded);
        buffer_puts(out, ", which its images are not built for");
    }
}

/* ---- Findings -------------------------------------------------------------------------------- */

static void put_finding(const struct pod_report *report, const struct diagnosis *d,
                        struct buffer *out)
{
    const struct dumped_pod *pod = d->pod;
    const osfilter_assessment *a = assess_replacement(report->assessor, pod);
    buffer_puts(out, pod->node_name[0] ? "for its replacement: " : "");
    for (size_t i = 0; i < a->finding_count; i++)
        if (a->findings[i]->rule->name == d->reason)
            buffer_puts(out, a->findings[i]->message);
    if (d->state == POD_UNPLACEABLE)
        put_webhook_additions(report, pod, "; ", out);
    if (!pod->template && is_daemon_pod(pod))
        buffer_puts(out, "; but its DaemonSet's node affinity may prevent that, and pods do not "
                         "show it, so add daemonsets to the input");
}

const osfilter_finding *next_other_finding(const struct pod_report *report,
                                           const struct diagnosis *d, size_t *index)
{
    if (d->basis != BY_FINDING)
        return NULL;
    const osfilter_assessment *a = assess_replacement(report->assessor, d->pod);
    while (*index < a->finding_count) {
        const osfilter_finding *finding = a->findings[(*index)++];
        if (finding->rule->name != d->reason && finding_holds(d->pod, a, finding))
            return finding;
    }
    return NULL;
}

/* ---- The whole ------------------------------------------------------------------------------- */

#define WOULD_TELL " (a run without --images=false would tell)"

void put_no_evidence(const struct pod_report *report, const struct diagnosis *d, struct buffer *out)
{
    const struct dumped_pod *witness = log_witness(d->pod);
    if (d->unseen == UNSEEN_LOG) {
        buffer_puts(out, "its log was not read, and an image for another architecture shows only "
                         "there");
    } else if (d->unseen == UNSEEN_IMAGES) {
        buffer_puts(out, "its images were not read, and one for another platform fails in this "
                         "way too" WOULD_TELL);
    } else if (is_held_by_webhook(report, d->pod)) {
        put_webhook_additions(report, d->pod, "some node's platform fits, but ", out);
    } else {
        buffer_puts(out, "nothing shows that the platform is the trouble");
        if (d->pod->status.has_start_error && !report->dump->images)
            buffer_puts(out, WOULD_TELL);
        else if (witness == d->pod)
            buffer_puts(out, ", not even the start of its log");
        else if (witness)
            buffer_printf(out, ", not even the start of the log of %s", witness->name);
    }
}

void put_explaining_command(const struct diagnosis *d, struct buffer *out)
{
    buffer_puts(out, "kubectl osfilter why ");
    put_qualified_name(d->pod->namespace, d->pod->name, out);
}

void put_log_quote(const struct diagnosis *d, struct buffer *out)
{
    const struct dumped_pod *witness = log_witness(d->pod);
    if (witness && witness->log.error)
        buffer_printf(out, "the log of container %s%s%s starts: %.*s", witness->log.container,
                      witness == d->pod ? "" : " in ", witness == d->pod ? "" : witness->name,
                      TEXT_ARGS(buffer_text(&witness->log.line)));
}

static void put_wait(const struct pod_report *report, const struct dumped_pod *pod,
                     struct buffer *out)
{
    const osfilter_assessment *a = assess_replacement(report->assessor, pod);
    buffer_puts(out, "it waits for a node of ");
    put_platforms(out, report->dump->lib, a->platforms, a->fitting);
    buffer_puts(out, ": no node that was read fits it");
}

void put_pod_cause(const struct pod_report *report, const struct diagnosis *d, struct buffer *out)
{
    const struct pod_dump *dump = report->dump;
    switch (d->basis) {
    case BY_VERDICT:
        put_rejection(dump, d, out);
        break;
    case BY_ERROR:
        put_platform_error(dump, d, out);
        break;
    case BY_DOUBT:
        put_doubt(dump, d, out);
        break;
    case BY_SIBLINGS:
        put_siblings(dump, d->pod, out);
        break;
    case BY_NO_FIT:
        put_no_fit(report, d->pod, out);
        if (is_held_by_webhook(report, d->pod))
            put_webhook_additions(report, d->pod, "; ", out);
        break;
    case BY_CORDON:
        put_cordoned(report, d->pod, out);
        break;
    case BY_NODE_TO_COME:
        put_wait(report, d->pod, out);
        break;
    case BY_FINDING:
        put_finding(report, d, out);
        break;
    case BY_RUNNING_ANYWAY:
        put_running_anyway(report, d->pod, out);
        break;
    default:
        if (d->pod->status.quote.len > 0)
            put_no_evidence(report, d, out);
        break;
    }
}

bool is_trouble_apart(const struct pod_report *report, const struct diagnosis *d)
{
    return d->basis != BY_NOTHING &&
           (d->unseen || (d->state >= POD_UNPINNED && is_held_by_webhook(report, d->pod)));
}

static void put_unread_images(const struct pod_dump *dump, const struct dumped_pod *pod,
                              size_t start, struct buffer *out)
{
    osfilter_image_use use = { sizeof use };
    for (size_t i = 0; dump->lib->pod_image(pod->parsed.pod, i, &use) == OSFILTER_OK; i++)
        if (use.error[0])
            buffer_printf(out, "%sthe image %s was not read, so it is not judged",
                          out->len > start ? "; " : "", use.image);
}

void put_pod_message(const struct pod_report *report, const struct diagnosis *d, struct buffer *out)
{
    const struct dumped_pod *witness = log_witness(d->pod);
    const size_t start = out->len;
    put_pod_cause(report, d, out);
    const osfilter_finding *other;
    for (size_t i = 0; (other = next_other_finding(report, d, &i));)
        buffer_printf(out, "; %s: %s", other->rule->name, other->message);
    if (is_trouble_apart(report, d)) {
        buffer_puts(out, "; ");
        put_no_evidence(report, d, out);
    }
    put_unread_images(report->dump, d->pod, start, out);
    if (d->pod->status.quote.len > 0)
        buffer_printf(out, "; %.*s", TEXT_ARGS(buffer_text(&d->pod->status.quote)));
    if (witness && witness->log.error) {
        buffer_puts(out, "; ");
        put_log_quote(d, out);
    }
}
