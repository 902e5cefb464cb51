#include "cli/pods/message.h"

#include "cli/pods/logs.h"
#include "common/labels.h"
#include "common/systems.h"

#define RUNTIME_CLASS_FIELD "spec.runtimeClassName"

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

static void put_image(const struct plugin *lib, const osfilter_pod *pod, size_t index,
                      struct buffer *out)
{
    osfilter_image_use use = { sizeof use };
    if (lib->pod_image(pod, index, &use) == OSFILTER_OK)
        buffer_printf(out, "%s is for %s", use.image, use.built_for);
}

static void put_unfit_image(const struct pod_dump *dump, const osfilter_pod *pod, size_t node,
                            struct buffer *out)
{
    size_t index;
    if (dump->lib->pod_unfit_image(pod, dump->nodes, node, &index) == OSFILTER_OK)
        put_image(dump->lib, pod, index, out);
}

static void put_image_and_node(const struct pod_dump *dump, const struct dumped_pod *pod,
                               struct buffer *out)
{
    put_unfit_image(dump, pod->parsed.pod, pod->node, out);
    buffer_puts(out, ", and the node is ");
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

static void put_doubted_image(const osfilter_image_use *use, struct buffer *out)
{
    buffer_printf(out, "%s ", use->image);
    put_doubt(out, use);
}

static void put_doubt_cause(const struct pod_dump *dump, const struct diagnosis *d,
                            struct buffer *out)
{
    osfilter_image_use use = { sizeof use };
    if (d->state == POD_MISPLACED && find_doubtful_image(dump, d->pod, &use)) {
        buffer_puts(out, "its image is likely not built for its node, which is ");
        put_node_platform(dump, d->pod->node, out);
    } else {
        const struct parsed_pod *replacement = replacement_of(d->pod);
        dump->lib->pod_image(replacement->pod, assess_parsed(dump, replacement).doubtful_image,
                             &use);
        buffer_puts(out, "its platform is in doubt");
    }
    buffer_puts(out, ": ");
    put_doubted_image(&use, out);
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
    if (d->error->misfit == MISFIT_ARCHITECTURE && find_doubtful_image(dump, d->pod, &use)) {
        buffer_puts(out, "; image-doubtful: ");
        put_doubted_image(&use, out);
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
        judge_nodes(report, pod->parsed.pod)[pod->node] == OSFILTER_IMAGE_ARCH_MISMATCH;
    buffer_puts(out, is_emulated ? "it runs, probably emulated: "
                                 : "it runs, perhaps from an earlier image of that name: ");
    put_image_and_node(report->dump, pod, out);
}

/* ---- On every node --------------------------------------------------------------------------- */

static void put_no_fit(const struct pod_report *report, const struct dumped_pod *pod,
                       struct buffer *out)
{
    const struct pod_dump *dump = report->dump;
    const osfilter_verdict *verdicts = judge_nodes(report, pod->parsed.pod);
    size_t tally[UINT8_MAX + 1] = { 0 }, unfit_count = 0, unfit_node = NO_NODE;
    for (size_t i = 0; i < node_count(dump); i++) {
        if (!is_image_verdict(verdicts[i]))
            tally[verdicts[i]]++;
        else if (unfit_count++ == 0)
            unfit_node = i;
    }
    const char *lead = "no node's platform fits: ";
    for (size_t verdict = 0; verdict < COUNT_OF(tally); verdict++) {
        if (tally[verdict] == 0)
            continue;
        buffer_printf(out, "%s%zu %s", lead, tally[verdict],
                      dump->lib->verdict_message((osfilter_verdict)verdict));
        lead = ", ";
    }
    if (unfit_count > 0) {
        buffer_printf(out, "%s%zu node(s) cannot run its images; ", lead, unfit_count);
        put_unfit_image(dump, pod->parsed.pod, unfit_node, out);
    }
}

static void put_cordoned(const struct pod_report *report, const struct dumped_pod *pod,
                         struct buffer *out)
{
    const struct pod_dump *dump = report->dump;
    const osfilter_verdict *verdicts = judge_nodes(report, pod->parsed.pod);
    size_t count = 0;
    buffer_puts(out, "every node whose platform fits is cordoned: ");
    for (size_t i = 0; i < node_count(dump); i++)
        if (verdicts[i] == OSFILTER_FITS && count++ < MOST_NAMED)
            buffer_printf(out, "%s%s", count > 1 ? ", " : "",
                          dump->lib->nodes_name(dump->nodes, i, NULL));
    if (count > MOST_NAMED)
        buffer_printf(out, " and %zu more", count - MOST_NAMED);
}

static void put_webhook_additions(const struct dumped_pod *pod, struct buffer *out)
{
    buffer_puts(out, "osfilter's webhook ");
    if (pod->added_os)
        buffer_printf(out, "added the selector " OS_LABEL "=%s, %s%s%s", pod->added_os,
                      pod->added_for ? "for the reason " : "for no recorded reason",
                      pod->added_for ? pod->added_for : "", pod->excluded ? ", and " : "");
    if (pod->excluded)
        buffer_printf(out, "keeps it off %s, which its images are not built for", pod->excluded);
}

/* ---- Findings -------------------------------------------------------------------------------- */

static void put_os_conflict(const osfilter_assessment *a, struct buffer *out)
{
    buffer_puts(out, "it runs on no OS: ");
    if (a->unknown_os && !a->unknown_os[0])
        buffer_puts(out, "it asks for an OS with no name, and nodes say linux or windows");
    else if (a->unknown_os)
        buffer_printf(out, "it asks for \"%s\", and nodes say linux or windows", a->unknown_os);
    else
        buffer_printf(out, "%s keeps it off linux, and %s off windows", a->linux_ruled_out_by,
                      a->windows_ruled_out_by);
}

static void put_listed(const struct pod_dump *dump, osfilter_platform_set set, struct buffer *out)
{
    put_platforms(out, dump->lib, dump->options.platforms, set);
}

static const char *refusing_field(const osfilter_assessment *a)
{
    const char *field =
        a->schedulable & ~a->admitted & OSFILTER_LINUX ? a->linux_ruled_out_by : NULL;
    field = !field && !(a->admitted & OSFILTER_WINDOWS) ? a->windows_ruled_out_by : field;
    return field ? field : RUNTIME_CLASS_FIELD;
}

static void put_refusal(const osfilter_assessment *a, struct buffer *out)
{
    if (strcmp(refusing_field(a), RUNTIME_CLASS_FIELD) == 0)
        buffer_puts(out, "its RuntimeClass keeps it Pending");
    else
        buffer_printf(out, "the kubelet refuses it for %s", refusing_field(a));
}

/* Why it does not run on `failing`, where it can be scheduled. */
static void put_failures(const struct pod_dump *dump, const struct dumped_pod *pod,
                         const osfilter_assessment *a, osfilter_platform_set failing,
                         struct buffer *out)
{
    if (failing & ~a->platforms_admitted)
        put_refusal(a, out);
    if (failing & ~a->platforms_admitted && failing & a->platforms_admitted)
        buffer_puts(out, ", and ");
    if (failing & a->platforms_admitted)
        put_image(dump->lib, replacement_of(pod)->pod, a->unfit_image, out);
}

static void put_no_listed_platform(const struct pod_dump *dump, const struct dumped_pod *pod,
                                   struct buffer *out)
{
    const osfilter_assessment a = assess_parsed(dump, replacement_of(pod));
    if (!(a.admitted & a.schedulable)) {
        put_os_conflict(&a, out);
        return;
    }
    buffer_printf(out, "%s no listed platform: ",
                  pod->node_name[0] ? "its replacement would fit" : "it fits");
    if (!a.platforms_schedulable) {
        buffer_puts(out, "its nodeSelector or affinity rules out ");
        put_listed(dump, ALL_PLATFORMS, out);
    } else {
        buffer_puts(out, "it can be scheduled on ");
        put_listed(dump, a.platforms_schedulable, out);
        buffer_puts(out, ", but ");
        put_failures(dump, pod, &a, a.platforms_schedulable, out);
    }
    if (pod->added_os || pod->excluded) {
        buffer_puts(out, "; ");
        put_webhook_additions(pod, out);
    }
}

static void put_finding(const struct pod_dump *dump, const struct diagnosis *d, struct buffer *out)
{
    const struct dumped_pod *pod = d->pod;
    const osfilter_assessment a = assess_parsed(dump, replacement_of(pod));
    const osfilter_platform_set failing =
        a.platforms_schedulable & ~fitting_platforms(dump, pod, &a);
    const char *subject =
        pod->node_name[0] ? "its replacement could be scheduled" : "it can be scheduled";
    if (!(a.admitted & a.schedulable)) {
        put_os_conflict(&a, out);
        return;
    }
    if (failing) {
        buffer_puts(out, "it fails on ");
        put_listed(dump, failing, out);
        buffer_printf(out, ", where %s: ", subject);
        put_failures(dump, pod, &a, failing, out);
    } else if (!a.finding) {
        buffer_printf(out, "%s where its images cannot run: ", subject);
        put_image(dump->lib, replacement_of(pod)->pod, a.unfit_image, out);
    } else if (a.schedulable & ~a.admitted) {
        bool is_class = strcmp(refusing_field(&a), RUNTIME_CLASS_FIELD) == 0;
        buffer_printf(out, "%s on %s, %s%s", subject, system_name(a.schedulable & ~a.admitted),
                      is_class ? "where its RuntimeClass keeps it Pending"
                               : "whose kubelet refuses it for ",
                      is_class ? "" : refusing_field(&a));
    } else {
        buffer_printf(out, "%s on linux or windows, as it has no OS selector", subject);
    }
    if (!pod->template && strcmp(pod->owner_kind, "DaemonSet") == 0)
        buffer_puts(out, "; but its DaemonSet's node affinity may prevent that, and pods do not "
                         "show it, so add daemonsets to the input");
}

/* ---- The whole ------------------------------------------------------------------------------- */

void put_no_evidence(const struct pod_dump *dump, const struct diagnosis *d, struct buffer *out)
{
    const struct dumped_pod *witness = log_witness(d->pod);
    if (d->unseen == UNSEEN_LOG) {
        buffer_puts(out, "its log was not read, and an image for another architecture shows only "
                         "there");
    } else if (d->unseen == UNSEEN_IMAGES) {
        buffer_puts(out, "its images were not read, and one for another platform fails in this "
                         "way too (--images would tell)");
    } else if (is_held_by_webhook(dump, d->pod)) {
        buffer_puts(out, "some node's platform fits, but ");
        put_webhook_additions(d->pod, out);
    } else {
        buffer_puts(out, "nothing shows that the platform is the trouble");
        if (d->pod->status.has_start_error && !dump->images)
            buffer_puts(out, " (--images would tell)");
        else if (witness == d->pod)
            buffer_puts(out, ", not even the start of its log");
        else if (witness)
            buffer_printf(out, ", not even the start of the log of %s", witness->name);
    }
}

void put_explaining_command(const struct diagnosis *d, struct buffer *out)
{
    buffer_puts(out, d->unseen == UNSEEN_IMAGES ? "kubectl osfilter why --images "
                                                : "kubectl osfilter why ");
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

static void put_unplaceable(const struct pod_report *report, const struct dumped_pod *pod,
                            struct buffer *out)
{
    const osfilter_assessment a = assess_parsed(report->dump, &pod->parsed);
    put_no_fit(report, pod, out);
    if (!(a.admitted & a.schedulable)) {
        buffer_puts(out, "; ");
        put_os_conflict(&a, out);
    } else if (is_held_by_webhook(report->dump, pod)) {
        buffer_puts(out, "; ");
        put_webhook_additions(pod, out);
    }
}

static void put_other_trouble(const struct pod_dump *dump, const struct diagnosis *d,
                              struct buffer *out)
{
    /* With no nodes to go by, a pod that selects no OS at all is not unplaceable. */
    const osfilter_assessment a = assess_parsed(dump, &d->pod->parsed);
    if (!a.schedulable)
        put_os_conflict(&a, out);
    else
        put_no_evidence(dump, d, out);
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
        put_doubt_cause(dump, d, out);
        break;
    case BY_SIBLINGS:
        put_siblings(dump, d->pod, out);
        break;
    case BY_NO_FIT:
        put_unplaceable(report, d->pod, out);
        break;
    case BY_CORDON:
        put_cordoned(report, d->pod, out);
        break;
    case BY_LIST:
        put_no_listed_platform(dump, d->pod, out);
        break;
    case BY_NODE_TO_COME:
        buffer_puts(out, "it waits for a node of ");
        put_listed(dump, assess_parsed(dump, replacement_of(d->pod)).platforms_fitting, out);
        buffer_puts(out, ": no node that was read fits it");
        break;
    case BY_FINDING:
        put_finding(dump, d, out);
        break;
    case BY_RUNNING_ANYWAY:
        put_running_anyway(report, d->pod, out);
        break;
    default:
        if (d->pod->status.quote.len > 0)
            put_other_trouble(dump, d, out);
        break;
    }
}

void put_pod_message(const struct pod_report *report, const struct diagnosis *d, struct buffer *out)
{
    const struct dumped_pod *witness = log_witness(d->pod);
    put_pod_cause(report, d, out);
    if (d->unseen && d->basis != BY_NOTHING) {
        buffer_puts(out, "; ");
        put_no_evidence(report->dump, d, out);
    }
    if (d->pod->status.quote.len > 0)
        buffer_printf(out, "; %.*s", TEXT_ARGS(buffer_text(&d->pod->status.quote)));
    if (witness && witness->log.error) {
        buffer_puts(out, "; ");
        put_log_quote(d, out);
    }
}
