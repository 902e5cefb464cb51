#include "cli/pods/message.h"
#include "cli/pods/print.h"
#include "cli/util/terminal.h"
#include "cli/util/tree.h"

static void put_member(struct buffer *out, const char *key, struct text value)
{
    buffer_putc(out, '"');
    buffer_puts(out, key);
    buffer_puts(out, "\": ");
    tree_write_string(out, value);
}

static void put_pod(struct buffer *out, const struct pod_report *report, const struct diagnosis *d)
{
    const struct dumped_pod *pod = d->pod;
    struct buffer owner = { 0 }, message = { 0 };
    if (pod->owner_kind[0])
        buffer_printf(&owner, "%s/%s", pod->owner_kind, pod->owner_name);
    put_pod_message(report, d, &message);
    const struct {
        const char *key;
        struct text value;
    } members[] = {
        { "namespace", text_of(pod->namespace) },
        { "name", text_of(pod->name) },
        { "owner", buffer_text(&owner) },
        { "node", text_of(pod->node_name) },
        { "state", text_of(pod_state_name(d->state)) },
        { "reason", text_of(d->reason ? d->reason : "") },
        { "message", buffer_text(&message) },
    };
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        buffer_puts(out, i > 0 ? ", " : "{");
        put_member(out, members[i].key, members[i].value);
    }
    buffer_puts(out, d->unseen ? ", \"unexplained\": true}" : "}");
    buffer_free(&owner);
    buffer_free(&message);
}

bool print_pods_json(const struct pod_report *report)
{
    struct buffer out = { 0 };
    buffer_puts(&out, "{\"pods\": [");
    for (size_t i = 0; i < BUFFER_COUNT(&report->diagnoses, struct diagnosis); i++) {
        buffer_puts(&out, i > 0 ? ",\n  " : "\n  ");
        put_pod(&out, report, &BUFFER_ITEMS(&report->diagnoses, struct diagnosis)[i]);
        print_part(&out);
    }
    buffer_puts(&out, "\n]}\n");
    return print_buffer(&out);
}
