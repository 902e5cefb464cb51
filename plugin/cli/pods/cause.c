#include "cli/pods/cause.h"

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
    if (dump->lib->pod_unfit_image(pod->parsed->pod, dump->nodes, pod->node, &index) ==
            OSFILTER_OK &&
        dump->lib->pod_image(pod->parsed->pod, index, &use) == OSFILTER_OK)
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
        buffer_puts(out, "its image cannot run on that node: ");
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
        buffer_puts(out, ": ");
    } else if (d->pod->status.runs) {
        buffer_puts(out, "it runs, but ");
    }
    buffer_printf(out, "%s %s", use.image, use.doubt_message);
}

#define OR_A_SCRIPT ", though a script with no #! line fails in the same way"

static void put_platform_error(const struct pod_dump *dump, const struct diagnosis *d,
                               struct buffer *out)
{
    buffer_puts(out, d->error->meaning);
    buffer_puts(out, d->error->may_be_script ? OR_A_SCRIPT : "");
    if (d->pod->node != NO_NODE) {
        buffer_puts(out, " (the node is ");
        put_node_platform(dump, d->pod->node, out);
        buffer_putc(out, ')');
    }
    osfilter_image_use use;
    if (d->error->suspect == SUSPECT_ARCHITECTURE && find_doubtful_image(dump, d->pod, &use))
        buffer_printf(out, "; image-doubtful: %s %s", use.image, use.doubt_message);
}

static void put_false_claim(const struct pod_dump *dump, const struct diagnosis *d,
                            struct buffer *out)
{
    osfilter_image_use use;
    find_failing_image(dump, d->pod, &use);
    buffer_printf(out, "%s claims ", use.image);
    put_node_platform(dump, d->pod->node, out);
    buffer_printf(out, ", the node's platform, but likely holds code for another architecture%s",
                  d->error->may_be_script ? OR_A_SCRIPT : "");
}

static void put_bad_copy(const struct pod_dump *dump, const struct dumped_pod *pod,
                         struct buffer *out)
{
    buffer_printf(
        out, "the copy of its image on %s is suspect: %s runs the same image on %s, which is also ",
        pod->node_name, pod->runs_alike->name, pod->runs_alike->node_name);
    put_node_platform(dump, pod->node, out);
}

static void put_digests(const struct image_change *change, struct buffer *out)
{
    enum {
        SHOWN = sizeof "sha256:" - 1 + 12
    };

    buffer_printf(out, "its node has %.*s, and %s is now %.*s", SHOWN, change->held_digest,
                  change->image, SHOWN, change->named_digest);
}

static void put_old_copy(const struct pod_dump *dump, const struct dumped_pod *pod,
                         struct buffer *out)
{
    osfilter_image_use use;
    find_failing_image(dump, pod, &use);
    const struct image_change change = image_change_of(dump, &pod->image_ids, &use);
    buffer_puts(out, "it fails with an earlier image of its tag: ");
    put_digests(&change, out);
    buffer_printf(out, ", which is for %s", use.built_for);
}

static bool has_image(const struct pod_dump *dump, const struct dumped_pod *pod, const char *image)
{
    osfilter_image_use use = { sizeof use };
    for (size_t i = 0; dump->lib->pod_image(pod->parsed->pod, i, &use) == OSFILTER_OK; i++)
        if (strcmp(use.image, image) == 0)
            return true;
    return false;
}

static void put_image_change(const struct pod_dump *dump, const struct dumped_pod *pod,
                             struct buffer *out)
{
    const struct image_change *change = &pod->change;
    if (!has_image(dump, pod, change->image)) {
        buffer_printf(out, "it runs, but its template now has %s", change->image);
    } else if (change->kind == IMAGE_MOVED) {
        buffer_puts(out, "it runs, but the tag has moved: ");
        put_digests(change, out);
    } else {
        buffer_printf(out, "it runs, but its imageID does not show that it runs what %s is now",
                      change->image);
    }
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
        judge_nodes(report->assessor, pod->parsed)[pod->node] == OSFILTER_IMAGE_ARCH_MISMATCH;
    buffer_puts(out, is_emulated ? "it runs, probably emulated: " : "it runs, though ");
    put_image_and_node(report->dump, pod, out);
}

/* ---- On every node --------------------------------------------------------------------------- */

static void put_no_fit(const struct pod_report *report, const struct dumped_pod *pod,
                       struct buffer *out)
{
    const struct pod_dump *dump = report->dump;
    const osfilter_verdict *verdicts = judge_nodes(report->assessor, pod->parsed);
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
    const osfilter_verdict *verdicts = judge_nodes(report->assessor, pod->parsed);
    size_t count = 0;
    buffer_puts(out, "every node whose platform fits is cordoned: ");
    for (size_t i = 0; i < node_count(dump); i++)
        if (verdicts[i] == OSFILTER_FITS && count++ < MOST_NAMED)
            buffer_printf(out, "%s%s", count > 1 ? ", " : "",
                          dump->lib->nodes_name(dump->nodes, i, NULL));
    if (count > MOST_NAMED)
        buffer_printf(out, " and %zu more", count - MOST_NAMED);
}

void put_webhook_additions(const struct pod_report *report, const struct dumped_pod *pod,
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
    if (rests_on_image_change(report, d)) {
        put_image_change(report->dump, pod, out);
        buffer_puts(out, "; ");
    }
    buffer_puts(out, pod->node_name[0] ? "for its replacement: " : "");
    buffer_puts(out, finding_of(report, d)->message);
    if (d->state == POD_UNPLACEABLE)
        put_webhook_additions(report, pod, "; ", out);
    if (!pod->template && is_daemon_pod(pod))
        buffer_puts(out, "; but its DaemonSet's node affinity may prevent that, and pods do not "
                         "show it, so add daemonsets to the input");
}

/* ---- The whole ------------------------------------------------------------------------------- */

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
    case BY_FALSE_CLAIM:
        put_false_claim(dump, d, out);
        break;
    case BY_BAD_COPY:
        put_bad_copy(dump, d->pod, out);
        break;
    case BY_OLD_COPY:
        put_old_copy(dump, d->pod, out);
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
    case BY_IMAGE_CHANGE:
        put_image_change(dump, d->pod, out);
        buffer_puts(out, ", and that may not fit ");
        put_node_platform(dump, d->pod->node, out);
        break;
    case BY_NOTHING:
        break;
    }
}
