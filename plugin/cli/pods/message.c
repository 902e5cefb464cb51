#include "cli/pods/message.h"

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

static void put_image(const struct plugin *lib, const osfilter_pod *pod, size_t index,
                      struct buffer *out)
{
    osfilter_image_use use = { sizeof use };
    if (lib->pod_image(pod, index, &use) == OSFILTER_OK)
        buffer_printf(out, "; container %s has the image %s, which is built for %s", use.container,
                      use.image, use.built_for);
}

static void put_unfit_image(const struct pod_dump *dump, const osfilter_pod *pod, size_t node,
                            struct buffer *out)
{
    size_t index;
    if (dump->lib->pod_unfit_image(pod, dump->nodes, node, &index) == OSFILTER_OK)
        put_image(dump->lib, pod, index, out);
}

/* The library's words follow a count of nodes, and here there is one. */
static void put_rejection(const struct pod_dump *dump, const struct diagnosis *d,
                          struct buffer *out)
{
    const char *words = dump->lib->verdict_message(d->verdict);
    if (text_starts_with(text_of(words), "node(s) "))
        words += strlen("node(s) ");
    if (d->state == POD_UNPLACEABLE)
        buffer_printf(out, "its DaemonSet made it for %s, and that node (", d->pod->only_node);
    else
        buffer_puts(out, d->verdict == OSFILTER_ASSUMED_OS_MISMATCH
                             ? "it fails to start, and its node ("
                             : "its node (");
    put_node_platform(dump, d->node, out);
    buffer_printf(out, ") %s", words);
    if (is_image_verdict(d->verdict))
        put_unfit_image(dump, d->pod->parsed.pod, d->node, out);
}

static void put_platform_error(const struct pod_dump *dump, const struct diagnosis *d,
                               struct buffer *out)
{
    buffer_puts(out, d->pod->status.platform_error->meaning);
    if (d->node != NO_NODE) {
        buffer_puts(out, " (the node is ");
        put_node_platform(dump, d->node, out);
        buffer_putc(out, ')');
    }
}

static void put_no_fit(const struct pod_report *report, const struct diagnosis *d,
                       struct buffer *out)
{
    const struct pod_dump *dump = report->dump;
    const osfilter_verdict *verdicts = judge_nodes(report, d->pod->parsed.pod);
    size_t tally[UINT8_MAX + 1] = { 0 }, unfit_node = NO_NODE;
    for (size_t i = dump->lib->nodes_count(dump->nodes); i-- > 0;) {
        tally[verdicts[i]]++;
        unfit_node = is_image_verdict(verdicts[i]) ? i : unfit_node;
    }
    const char *lead = "no node's platform fits: ";
    for (size_t verdict = 0; verdict < COUNT_OF(tally); verdict++) {
        if (tally[verdict] == 0)
            continue;
        buffer_printf(out, "%s%zu %s", lead, tally[verdict],
                      dump->lib->verdict_message((osfilter_verdict)verdict));
        lead = ", ";
    }
    if (unfit_node != NO_NODE)
        put_unfit_image(dump, d->pod->parsed.pod, unfit_node, out);
}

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

static void put_finding(const struct pod_dump *dump, const struct diagnosis *d, struct buffer *out)
{
    const struct dumped_pod *pod = d->pod;
    const osfilter_assessment a = assess_parsed(dump, replacement_of(pod));
    bool refuses_linux = !(a.admitted & OSFILTER_LINUX);
    if (!(a.admitted & a.schedulable)) {
        put_os_conflict(&a, out);
        return;
    }
    buffer_puts(out,
                pod->node_name[0] ? "its replacement could be scheduled " : "it can be scheduled ");
    if (!a.finding) {
        buffer_puts(out, "where its images cannot run");
        put_image(dump->lib, replacement_of(pod)->pod, a.unfit_image, out);
    } else if (a.schedulable & ~a.admitted) {
        buffer_printf(out, "on %s, whose kubelet refuses it for %s",
                      refuses_linux ? "linux" : "windows",
                      refuses_linux ? a.linux_ruled_out_by : a.windows_ruled_out_by);
    } else {
        buffer_puts(out, "on linux or windows, as it has no OS selector");
    }
    if (!pod->template && strcmp(pod->owner_kind, "DaemonSet") == 0)
        buffer_puts(out, "; but its DaemonSet's node affinity may prevent that, and pods do not "
                         "show it, so add daemonsets to the input");
}

void put_no_evidence(const struct pod_dump *dump, const struct dumped_pod *pod, struct buffer *out)
{
    buffer_puts(out, "nothing shows that the platform is the trouble");
    if (pod->status.has_start_error && !dump->images)
        buffer_puts(
            out, ", but an image for another platform fails in this way too (--images would tell)");
}

void put_pod_cause(const struct pod_report *report, const struct diagnosis *d, struct buffer *out)
{
    const struct pod_dump *dump = report->dump;
    if (d->verdict && d->node != NO_NODE) {
        put_rejection(dump, d, out);
    } else if (d->state == POD_MISPLACED) {
        put_platform_error(dump, d, out);
    } else if (d->state == POD_UNPLACEABLE) {
        put_no_fit(report, d, out);
        const osfilter_assessment a = assess_parsed(dump, &d->pod->parsed);
        if (!(a.admitted & a.schedulable)) {
            buffer_puts(out, "; ");
            put_os_conflict(&a, out);
        }
    } else if (d->state == POD_UNPINNED) {
        put_finding(dump, d, out);
    } else if (d->pod->status.quote.len > 0) {
        /* With no nodes to go by, a pod that selects no OS at all is not unplaceable. */
        const osfilter_assessment a = assess_parsed(dump, &d->pod->parsed);
        if (!a.schedulable)
            put_os_conflict(&a, out);
        else
            put_no_evidence(dump, d->pod, out);
    }
}

void put_pod_message(const struct pod_report *report, const struct diagnosis *d, struct buffer *out)
{
    put_pod_cause(report, d, out);
    if (d->pod->status.quote.len > 0)
        buffer_printf(out, "; %.*s", TEXT_ARGS(buffer_text(&d->pod->status.quote)));
}
