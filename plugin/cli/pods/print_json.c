#include "cli/pods/message.h"
#include "cli/pods/print.h"
#include "cli/util/terminal.h"
#include "cli/util/tree.h"

static json_t *pod_json(const struct pod_report *report, const struct diagnosis *d)
{
    const struct dumped_pod *pod = d->pod;
    struct buffer owner = { 0 }, message = { 0 };
    if (pod->owner_kind[0])
        buffer_printf(&owner, "%s/%s", pod->owner_kind, pod->owner_name);
    put_pod_message(report, d, &message);
    json_t *json = json_pack(
        "{so so so so ss ss? so so*}", "namespace", tree_string(text_of(pod->namespace)), "name",
        tree_string(text_of(pod->name)), "owner", tree_string(buffer_text(&owner)), "node",
        tree_string(text_of(pod->node_name)), "state", pod_state_name(d->state), "reason",
        d->reason, "message", tree_string(buffer_text(&message)), "unexplained",
        d->unseen ? json_true() : NULL);
    buffer_free(&owner);
    buffer_free(&message);
    return json;
}

bool print_pods_json(const struct pod_report *report)
{
    struct buffer out = { 0 };
    buffer_puts(&out, "{\"pods\": [");
    for (size_t i = 0; i < BUFFER_COUNT(&report->diagnoses, struct diagnosis); i++) {
        buffer_puts(&out, i > 0 ? ",\n  " : "\n  ");
        tree_write(&out, pod_json(report, &BUFFER_ITEMS(&report->diagnoses, struct diagnosis)[i]));
        print_part(&out);
    }
    buffer_puts(&out, "\n]}\n");
    return print_buffer(&out);
}
