/* One pod, in the manner of kubectl describe. */
#include "cli/pods/advice.h"
#include "cli/pods/message.h"
#include "cli/pods/print.h"
#include "cli/util/table.h"
#include "cli/util/terminal.h"
#include "cli/util/tree.h"
#include "common/labels.h"

struct explanation {
    const struct pod_report *report;
    const struct pod_dump *dump;
    const struct diagnosis *diagnosis;
    const struct dumped_pod *pod;
    struct buffer out;
    const char *heading; /* for the next line; then "" */
    struct buffer line;  /* users' text, on its way to `out` */
};

static void end_line(struct explanation *e)
{
    buffer_printf(&e->out, "%-11s", e->heading);
    put_printable(&e->out, buffer_text(&e->line));
    buffer_putc(&e->out, '\n');
    e->out.failed |= e->line.failed;
    e->line.len = 0;
    e->heading = "";
}

/* Ends a line that starts with whatever `e->line` holds. */
PRINTF_LIKE(2, 3) static void put_line(struct explanation *e, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    buffer_vprintf(&e->line, format, args);
    va_end(args);
    end_line(e);
}

static void put_place(struct explanation *e)
{
    const struct dumped_pod *pod = e->pod;
    e->heading = "Pod:";
    put_qualified_name(pod->namespace, pod->name, &e->line);
    end_line(e);
    if (pod->owner_kind[0]) {
        e->heading = "Owner:";
        put_line(e, "%s/%s", pod->owner_kind, pod->owner_name);
    }
    e->heading = "Node:";
    if (!pod->node_name[0]) {
        put_line(e, "none yet");
    } else if (e->diagnosis->node == NO_NODE) {
        put_line(e, "%s, which is not in the input", pod->node_name);
    } else {
        buffer_printf(&e->line, "%s, which is ", pod->node_name);
        put_node_platform(e->dump, e->diagnosis->node, &e->line);
        end_line(e);
    }
}

static void put_field(struct explanation *e, const char *path, struct text value)
{
    if (value.data)
        put_line(e, "%s: %.*s", path, TEXT_ARGS(value));
}

static void put_statements(struct explanation *e)
{
    struct source source;
    struct text json = buffer_text(&e->pod->parsed.json);
    source_open(&source, json.data, json.len);
    struct span pod = { json.data, json.len }, spec = span_member(&source, pod, "spec");
    struct span labels = span_member(&source, span_member(&source, pod, "metadata"), "labels");

    e->heading = "States:";
    put_field(e, "spec.os.name",
              span_member_string(&source, span_member(&source, spec, "os"), "name"));
    put_field(e, "the label " OS_LABEL, span_member_string(&source, labels, OS_LABEL));
    put_field(e, "spec.runtimeClassName", span_member_string(&source, spec, "runtimeClassName"));
    struct scanner s;
    struct text key;
    struct span value;
    for (span_members(&s, &source, span_member(&source, spec, "nodeSelector"));
         span_next_member(&s, &key, &value);) {
        struct text selected = span_string(&source, value);
        put_line(e, "spec.nodeSelector: %.*s=%.*s", TEXT_ARGS(key), TEXT_ARGS(selected));
    }
    source_close(&source, NULL);

    const osfilter_assessment a = assess_parsed(e->dump, &e->pod->parsed);
    if (a.linux_ruled_out_by)
        put_line(e, "not linux, because of %s", a.linux_ruled_out_by);
    if (a.windows_ruled_out_by)
        put_line(e, "not windows, because of %s", a.windows_ruled_out_by);
    if (!a.linux_ruled_out_by && !a.windows_ruled_out_by)
        put_line(e, "nothing that rules out linux or windows");
}

static void put_images(struct explanation *e)
{
    e->heading = "Images:";
    osfilter_image_use use = { sizeof use };
    for (size_t i = 0; e->dump->lib->pod_image(e->pod->parsed.pod, i, &use) == OSFILTER_OK; i++) {
        buffer_printf(&e->line, "%s: %s", use.container, use.image);
        if (use.is_missing)
            put_line(e, " (--images shows what it is built for)");
        else if (use.error[0])
            put_line(e, ", which cannot be read: %s", use.error);
        else
            put_line(e, ", built for %s", use.built_for[0] ? use.built_for : "no one platform");
    }
}

static void put_diagnosis(struct explanation *e)
{
    const struct diagnosis *d = e->diagnosis;
    struct text quote = buffer_text(&e->pod->status.quote);
    e->heading = "State:";
    if (d->reason)
        put_line(e, "%s [%s]", pod_state_name(d->state), d->reason);
    else
        put_line(e, "%s", pod_state_name(d->state));
    put_pod_cause(e->report, d, &e->line);
    if (e->line.len > 0)
        end_line(e);
    if (quote.len == 0)
        return;
    e->heading = "Status:";
    put_line(e, "%.*s", TEXT_ARGS(quote));
    if (d->state == POD_UNPINNED) {
        put_no_evidence(e->dump, e->pod, &e->line);
        end_line(e);
    }
}

/* Counts the nodes of each platform and verdict, by the verdict's byte and the platform's words. */
static json_t *count_platforms(struct explanation *e)
{
    const osfilter_verdict *verdicts = judge_nodes(e->report, e->pod->parsed.pod);
    json_t *counts = json_object();
    struct buffer key = { 0 };
    for (size_t i = 0; i < e->dump->lib->nodes_count(e->dump->nodes); i++, key.len = 0) {
        buffer_putc(&key, (char)verdicts[i]);
        put_node_platform(e->dump, i, &key);
        json_int_t count = json_integer_value(tree_get(counts, buffer_text(&key)));
        e->out.failed |=
            key.failed || !tree_set(counts, buffer_text(&key), json_integer(count + 1));
    }
    buffer_free(&key);
    return counts;
}

static void put_platforms(struct explanation *e)
{
    struct table table = { 0 };
    json_t *counts = count_platforms(e);
    if (json_object_size(counts) > 0) {
        buffer_putc(&e->out, '\n');
        table_row(&table, (const char *[]){ "PLATFORM", "NODES", "FITS", "REASON", NULL });
    }
    for (void *at = json_object_iter(counts); at && !e->out.failed;
         at = json_object_iter_next(counts, at)) {
        const char *key = json_object_iter_key(at);
        osfilter_verdict verdict = (osfilter_verdict)key[0];
        table_cell(&table, text_of(key + 1));
        table_count(&table, (size_t)json_integer_value(json_object_iter_value(at)));
        table_row(&table, (const char *[]){ verdict == OSFILTER_FITS ? "yes" : "no",
                                            e->dump->lib->verdict_reason(verdict), NULL });
    }
    table_finish(&table, &e->out);
    if (json_object_size(counts) > 0 && !e->dump->images && e->pod->status.platform_error)
        buffer_puts(&e->out,
                    "Images were not read, so this is only what the pod's fields allow.\n");
    json_decref(counts);
}

bool print_pod_explanation(const struct pod_report *report)
{
    const struct diagnosis *d = BUFFER_ITEMS(&report->diagnoses, struct diagnosis);
    struct explanation e = { report, report->dump, d, d->pod };
    put_place(&e);
    put_statements(&e);
    put_images(&e);
    put_diagnosis(&e);
    put_platforms(&e);
    if (d->state != POD_OK) {
        osfilter_systems proven = 0;
        for (size_t i = 0; i < dump_pod_count(e.dump); i++)
            if (compare_owners(d->pod, dump_pod_at(e.dump, i)) == 0)
                proven |= system_run_on(e.dump, dump_pod_at(e.dump, i));
        buffer_puts(&e.out, "\nWhat to do:\n");
        put_advice(report, d, proven, wants_colour(), &e.out);
    }
    buffer_free(&e.line);
    return print_buffer(&e.out);
}
