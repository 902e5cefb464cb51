#include "cli/pods/message.h"

#include "cli/pods/logs.h"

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

bool has_other_trouble(const struct diagnosis *d)
{
    const bool is_waiting_for_platform =
        d->basis == BY_NODE_TO_COME || (d->state == POD_UNPLACEABLE && !d->pod->node_name[0]);
    return d->unseen ||
           (d->pod->status.quote.len > 0 && d->state != POD_MISPLACED && !is_waiting_for_platform);
}

#define WOULD_TELL " (a run without --images=false would tell)"

void put_other_trouble(const struct pod_report *report, const struct diagnosis *d,
                       struct buffer *out)
{
    const struct pod_status *status = &d->pod->status;
    const struct dumped_pod *witness = log_witness(d->pod);
    const char *would_tell = report->dump->images ? "" : WOULD_TELL;
    if (status->is_out_of_memory)
        buffer_printf(out,
                      "container %s ran out of memory, which says nothing against its platform%s",
                      status->container, d->unseen ? "; for another container, " : "");

    if (d->unseen == UNSEEN_LOG) {
        buffer_puts(out, "its log was not read, and an image for another architecture shows only "
                         "there");
    } else if (d->unseen == UNSEEN_IMAGES) {
        buffer_printf(out,
                      "its images were not read, and one for another platform fails in this "
                      "way too%s",
                      would_tell);
    } else if (is_held_by_webhook(report, d->pod)) {
        put_webhook_additions(report, d->pod, "some node's platform fits, but ", out);
    } else if (!status->is_out_of_memory) {
        buffer_puts(out, "nothing shows that the platform is the trouble");
        if (status->has_start_error && would_tell[0])
            buffer_puts(out, would_tell);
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

void put_pod_note(const struct dumped_pod *pod, struct buffer *out)
{
    if (pod->status.note.len > 0)
        buffer_printf(out,
                      "an ephemeral container's image does not run on its node, which does the pod "
                      "no harm: %.*s",
                      TEXT_ARGS(buffer_text(&pod->status.note)));
}

/* Moves `clause`, unless it is empty, to the end of the message. */
static void add_clause(struct buffer *message, struct buffer *clause)
{
    if (clause->len > 0)
        buffer_printf(message, "%s%.*s", message->len > 0 ? "; " : "",
                      TEXT_ARGS(buffer_text(clause)));
    clause->len = 0;
}

void put_pod_message(const struct pod_report *report, const struct diagnosis *d, struct buffer *out)
{
    const struct dumped_pod *pod = d->pod;
    struct buffer clause = { 0 };
    put_pod_cause(report, d, out);
    const osfilter_finding *other;
    for (size_t i = 0; (other = next_other_finding(report, d, &i));)
        buffer_printf(out, "; %s: %s", other->rule->name, other->message);
    if (has_other_trouble(d))
        put_other_trouble(report, d, &clause);
    add_clause(out, &clause);

    osfilter_image_use use = { sizeof use };
    for (size_t i = 0; report->dump->lib->pod_image(pod->parsed->pod, i, &use) == OSFILTER_OK;
         i++) {
        if (use.skipped[0])
            buffer_printf(&clause, "the image %s is not judged, as %s", use.image, use.error);
        else if (use.error[0])
            buffer_printf(&clause, "the image %s was not read, so it is not judged", use.image);
        add_clause(out, &clause);
    }
    buffer_append(&clause, pod->status.quote.data, pod->status.quote.len);
    add_clause(out, &clause);
    put_log_quote(d, &clause);
    add_clause(out, &clause);
    put_pod_note(pod, &clause);
    add_clause(out, &clause);
    buffer_free(&clause);
}
