#include "cli/pods/print.h"

#include <stdlib.h>

#include "cli/pods/advice.h"
#include "cli/pods/message.h"
#include "cli/util/terminal.h"
#include "cli/util/tree.h"

enum {
    PODS_NAMED = 3
};

/* ---- Text ------------------------------------------------------------------------------------ */

struct pods_page {
    const struct pod_report *report;
    struct buffer out;
    struct buffer line; /* users' text, on its way to `out` */
    bool has_colour;
};

static void end_line(struct pods_page *page)
{
    put_printable(&page->out, buffer_text(&page->line));
    buffer_putc(&page->out, '\n');
    page->out.failed |= page->line.failed;
    page->line.len = 0;
}

static int compare_causes(const struct diagnosis *a, const struct diagnosis *b)
{
    if (a->state != b->state)
        return a->state < b->state ? -1 : 1;
    return a->state == POD_OK ? 0 : strcmp(a->reason, b->reason);
}

static int compare_diagnoses(const void *first, const void *second)
{
    const struct diagnosis *a = first, *b = second;
    int order = compare_owners(a->pod, b->pod);
    if (order == 0)
        order = compare_causes(a, b);
    return order != 0 ? order : strcmp(a->pod->name, b->pod->name);
}

/* Pods with one cause. The first stands for them all. */
static void put_cause(struct pods_page *page, const struct diagnosis *pods, size_t count)
{
    buffer_printf(&page->line, "  %s: ", pod_state_name(pods->state));
    for (size_t i = 0; i < count && i < PODS_NAMED; i++) {
        const struct dumped_pod *pod = pods[i].pod;
        buffer_printf(&page->line, "%s%s%s%s", i > 0 ? ", " : "", pod->name,
                      pod->node_name[0] ? " on " : "", pod->node_name);
    }
    if (count > PODS_NAMED)
        buffer_printf(&page->line, " and %zu more", count - PODS_NAMED);
    end_line(page);

    buffer_puts(&page->line, "    ");
    put_pod_cause(page->report, pods, &page->line);
    buffer_printf(&page->line, " [%s]", pods->reason);
    end_line(page);
    if (pods->state != POD_UNPINNED && pods->pod->status.quote.len > 0) {
        buffer_printf(&page->line, "    %.*s", TEXT_ARGS(buffer_text(&pods->pod->status.quote)));
        end_line(page);
    }
}

static void put_owner(struct pods_page *page, const struct diagnosis *pods, size_t count)
{
    const struct dumped_pod *first = pods->pod;
    bool has_owner = first->owner_kind[0];
    buffer_printf(&page->line, "%s ", has_owner ? first->owner_kind : "Pod");
    put_qualified_name(first->namespace, has_owner ? first->owner_name : first->name, &page->line);
    end_line(page);

    for (size_t start = 0, end = 0; start < count && pods[start].state != POD_OK; start = end) {
        while (end < count && compare_causes(&pods[start], &pods[end]) == 0)
            end++;
        put_cause(page, &pods[start], end - start);
    }
    osfilter_systems proven = 0;
    for (size_t i = 0; i < count; i++)
        proven |= system_run_on(page->report->dump, pods[i].pod);
    put_advice(page->report, pods, proven, page->has_colour, &page->out);
    end_line(page);
    print_part(&page->out);
}

static void put_summary(const struct pod_report *report, struct buffer *out)
{
    const struct pod_dump *dump = report->dump;
    put_count(out, dump_pod_count(dump), "pod and ", "pods and ");
    put_count(out, dump->lib->nodes_count(dump->nodes), "node read", "nodes read");
    for (enum pod_state state = 0; state < POD_STATE_COUNT; state++)
        buffer_printf(out, "%s %zu %s", state == 0 ? ":" : ",", report->totals[state],
                      pod_state_name(state));
    if (dump->images && dump->images->unread_count > 0) {
        buffer_puts(out, "; ");
        put_count(out, dump->images->unread_count, "image not read", "images not read");
    }
    buffer_puts(out, ".\n");
}

bool print_pods_text(struct pod_report *report)
{
    struct pods_page page = { report, .has_colour = wants_colour() };
    struct diagnosis *pods = BUFFER_ITEMS(&report->diagnoses, struct diagnosis);
    size_t count = BUFFER_COUNT(&report->diagnoses, struct diagnosis);
    if (count > 0)
        qsort(pods, count, sizeof *pods, compare_diagnoses);

    for (enum pod_state worst = 0; worst < POD_OK; worst++) {
        for (size_t start = 0, end = 0; report->totals[worst] > 0 && start < count; start = end) {
            while (end < count && compare_owners(pods[start].pod, pods[end].pod) == 0)
                end++;
            if (pods[start].state == worst)
                put_owner(&page, &pods[start], end - start);
        }
    }
    put_summary(report, &page.out);
    buffer_free(&page.line);
    return print_buffer(&page.out);
}

/* ---- JSON ------------------------------------------------------------------------------------ */

static json_t *pod_json(const struct pod_report *report, const struct diagnosis *d)
{
    const struct dumped_pod *pod = d->pod;
    struct buffer owner = { 0 }, message = { 0 };
    if (pod->owner_kind[0])
        buffer_printf(&owner, "%s/%s", pod->owner_kind, pod->owner_name);
    put_pod_message(report, d, &message);
    json_t *json =
        owner.failed || message.failed
            ? NULL
            : json_pack("{so so so so ss ss? so}", "namespace",
                        tree_string(text_of(pod->namespace)), "name",
                        tree_string(text_of(pod->name)), "owner", tree_string(buffer_text(&owner)),
                        "node", tree_string(text_of(pod->node_name)), "state",
                        pod_state_name(d->state), "reason", d->reason, "message",
                        tree_string(buffer_text(&message)));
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
