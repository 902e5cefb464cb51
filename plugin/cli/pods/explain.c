/* One pod, in the manner of kubectl describe. */
#include "cli/pods/advice.h"
#include "cli/pods/message.h"
#include "cli/pods/print.h"
#include "cli/util/memory.h"
#include "cli/util/table.h"
#include "cli/util/terminal.h"
#include "cli/util/tree.h"
#include "common/labels.h"
#include "common/systems.h"

struct explanation {
    const struct pod_report *report;
    const struct pod_dump *dump;
    const struct diagnosis *diagnosis;
    const struct dumped_pod *pod;
    struct buffer out;
    const char *heading; /* for the next line; then "" */
    bool lacks_an_image; /* one was not read */
    struct buffer line;  /* users' text, on its way to `out` */
};

static void end_line(struct explanation *e)
{
    buffer_printf(&e->out, "%-11s", e->heading);
    put_printable(&e->out, buffer_text(&e->line));
    buffer_putc(&e->out, '\n');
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

/* Of the pods of a workload. */
static void put_tally(struct explanation *e)
{
    const char *lead = ", the worst of ";
    for (enum pod_state state = 0; state < POD_STATE_COUNT; state++) {
        if (e->report->totals[state] == 0)
            continue;
        buffer_printf(&e->line, "%s%zu %s", lead, e->report->totals[state], pod_state_name(state));
        lead = ", ";
    }
}

static void put_place(struct explanation *e)
{
    const struct dumped_pod *pod = e->pod;
    e->heading = "Pod:";
    put_qualified_name(pod->namespace, pod->name, &e->line);
    if (e->report->diagnoses.len > sizeof *e->diagnosis)
        put_tally(e);
    end_line(e);
    if (pod->owner_kind[0]) {
        e->heading = "Owner:";
        put_line(e, "%s/%s", pod->owner_kind, pod->owner_name);
    }
    e->heading = "Node:";
    if (!pod->node_name[0]) {
        put_line(e, "none yet");
    } else if (pod->node == NO_NODE) {
        put_line(e, "%s, which is not in the input", pod->node_name);
    } else {
        buffer_printf(&e->line, "%s, which is ", pod->node_name);
        put_node_platform(e->dump, pod->node, &e->line);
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
    struct text json = text_of(e->pod->parsed.json);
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

    const osfilter_assessment *a = assess_dumped(e->report->assessor, &e->pod->parsed,
                                                 (struct evidence){ e->pod->siblings_run_on });
    const osfilter_systems systems =
        e->dump->node_systems | systems_of(e->dump->lib, a->platforms, ALL_PLATFORMS);
    const char *not_linux = systems & OSFILTER_LINUX ? a->linux_ruled_out_by : NULL;
    const char *not_windows = systems & OSFILTER_WINDOWS ? a->windows_ruled_out_by : NULL;
    if (not_linux)
        put_line(e, "not linux, because of %s", not_linux);
    if (not_windows)
        put_line(e, "not windows, because of %s", not_windows);
    if (!not_linux && !not_windows && e->heading[0])
        put_line(e, "nothing that rules out %s",
                 is_one_system(systems) ? system_name(systems) : "linux or windows");
}

static void put_images(struct explanation *e)
{
    e->heading = "Images:";
    osfilter_image_use use = { sizeof use };
    for (size_t i = 0; e->dump->lib->pod_image(e->pod->parsed.pod, i, &use) == OSFILTER_OK; i++) {
        buffer_printf(&e->line, "%s%s: %s", use.is_volume ? "the volume " : "", use.container,
                      use.image);
        e->lacks_an_image |= use.is_missing || use.error[0];
        if (use.is_missing)
            put_line(e, ", not read under --images=false");
        else if (use.error[0])
            put_line(e, ", which cannot be read: %s", use.error);
        else
            put_line(e, ", built for %s", use.built_for[0] ? use.built_for : "no one platform");
    }
}

static void put_listed_platforms(struct explanation *e)
{
    const osfilter_platform_set sure =
        assess_dumped(e->report->assessor, replacement_of(e->pod), (struct evidence){ 0 })->fitting;
    const osfilter_assessment *a = assess_with_failure(e->report, e->diagnosis);
    const osfilter_platform_set seen = e->pod->siblings_run_on & a->schedulable & ~sure;
    const char *fits = e->lacks_an_image ? "may fit " : "fits ";
    for (size_t i = 0; i < a->finding_count; i++)
        fits = a->findings[i]->rule->is_unplaceable ? "selects no node of " : fits;
    const struct {
        const char *words;
        osfilter_platform_set set;
    } rows[] = {
        { fits, a->fitting & sure },
        { "is seen to run on ", seen },
        { "is in doubt on ", a->doubtful },
        { "fails on ", a->schedulable & ~(a->fitting | seen | a->doubtful) },
        { "is kept off ", ~a->schedulable },
    };

    e->heading = e->dump->platforms->is_assumed ? "Assumed:" : "Listed:";
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        buffer_puts(&e->line, rows[i].words);
        put_platforms(&e->line, e->dump->lib, a->platforms, rows[i].set);
        if (e->line.len > strlen(rows[i].words))
            end_line(e);
        e->line.len = 0;
    }
}

static void put_diagnosis(struct explanation *e)
{
    const struct diagnosis *d = e->diagnosis;
    struct text quote = buffer_text(&e->pod->status.quote);
    e->heading = "State:";
    if (d->reason)
        put_line(e, "%s [%s]%s", pod_state_name(d->state), d->reason,
                 d->unseen ? ", and its failure is not explained" : "");
    else
        put_line(e, "%s%s", d->unseen ? "not explained" : pod_state_name(d->state),
                 !d->unseen && e->lacks_an_image ? ", but not every image was read" : "");
    put_pod_cause(e->report, d, &e->line);
    if (e->line.len > 0)
        end_line(e);
    const osfilter_finding *other;
    for (size_t i = 0; (other = next_other_finding(e->report, d, &i));)
        put_line(e, "%s [%s]", other->message, other->rule->name);
    if (quote.len == 0)
        return;
    e->heading = "Status:";
    put_line(e, "%.*s", TEXT_ARGS(quote));
    if (d->state == POD_UNPINNED || is_trouble_apart(e->report, d))
        put_no_evidence(e->report, d, &e->line);
    else
        put_log_quote(d, &e->line);
    if (e->line.len > 0)
        end_line(e);
}

/* How a doubt about an image bears on a node, which its verdict does not say. */
enum doubt {
    NO_DOUBT = '.',
    DOUBT_STANDS = '?',
    DOUBT_SETTLED = '!', /* against the node, as the pod has another to go to */
};

static enum doubt doubt_on(const struct explanation *e, const osfilter_assessment *a, size_t node,
                           osfilter_verdict verdict)
{
    const osfilter_platform_set platform = listed_platform_of(e->dump, node);
    size_t image;
    if (is_image_verdict(verdict) && platform & a->doubtful && e->diagnosis->verdict != verdict)
        return DOUBT_STANDS;
    if (verdict != OSFILTER_FITS ||
        e->dump->lib->pod_doubtful_image(e->pod->parsed.pod, e->dump->nodes, node, &image) !=
            OSFILTER_OK)
        return NO_DOUBT;
    return platform & ~(a->doubtful | e->pod->siblings_run_on) ? DOUBT_SETTLED : DOUBT_STANDS;
}

/* Counts the nodes of each platform and verdict, by the verdict's byte, the doubt's, and the
 * platform's words. */
static json_t *count_platforms(struct explanation *e)
{
    const osfilter_verdict *verdicts = judge_nodes(e->report->assessor, &e->pod->parsed);
    const osfilter_assessment *a =
        assess_dumped(e->report->assessor, &e->pod->parsed, (struct evidence){ 0 });
    json_t *counts = json_object();
    struct buffer key = { 0 };
    for (size_t i = 0; i < node_count(e->dump); i++, key.len = 0) {
        buffer_printf(&key, "%c%c", verdicts[i], doubt_on(e, a, i, verdicts[i]));
        put_node_platform(e->dump, i, &key);
        json_int_t count = json_integer_value(tree_get(counts, buffer_text(&key)));
        tree_set(counts, buffer_text(&key), json_integer(count + 1));
    }
    buffer_free(&key);
    return counts;
}

static const char *caveat_on_table(const struct explanation *e)
{
    if (!e->dump->images)
        return "Images were not read, so this is only what the pod's fields allow.\n";
    if (e->lacks_an_image)
        return "This leaves out the images that were not read.\n";
    return is_inferred(e->diagnosis)
               ? "This is what the registry says of its images, which may be untrue.\n"
               : "";
}

static void put_node_table(struct explanation *e)
{
    struct table table = { 0 };
    json_t *counts = count_platforms(e);
    if (json_object_size(counts) > 0) {
        buffer_putc(&e->out, '\n');
        table_row(&table, (const char *[]){ "PLATFORM", "NODES", "FITS", "REASON", NULL });
    }
    for (void *at = json_object_iter(counts); at && !memory_has_run_out();
         at = json_object_iter_next(counts, at)) {
        const char *key = json_object_iter_key(at);
        osfilter_verdict verdict = (osfilter_verdict)key[0];
        table_cell(&table, text_of(key + 2));
        table_count(&table, (size_t)json_integer_value(json_object_iter_value(at)));
        if (key[1] == DOUBT_STANDS)
            table_row(&table, (const char *[]){ "maybe", "image-doubtful", NULL });
        else if (key[1] == DOUBT_SETTLED)
            table_row(&table, (const char *[]){ "no", "image-not-scheduled", NULL });
        else
            table_row(&table, (const char *[]){ verdict == OSFILTER_FITS ? "yes" : "no",
                                                e->dump->lib->verdict_reason(verdict), NULL });
    }
    table_finish(&table, &e->out);
    if (json_object_size(counts) > 0)
        buffer_puts(&e->out, caveat_on_table(e));
    json_decref(counts);
}

static void put_what_to_do(struct explanation *e)
{
    const struct diagnosis *d = e->diagnosis;
    bool is_held = d->state == POD_OK && is_held_by_webhook(e->report, d->pod);
    if (d->state != POD_OK || d->unseen || is_held)
        buffer_puts(&e->out, "\nWhat to do:\n");
    if (is_held)
        buffer_puts(&e->out,
                    "  if it must run there, as for a local volume, build its images for that "
                    "platform, and create the pod again\n  " OPT_OUT_ADVICE "\n");
    if (d->unseen) {
        if (d->unseen == UNSEEN_IMAGES)
            buffer_puts(&e->line, "  read its images: ");
        else
            buffer_puts(&e->line, e->dump->has_logs ? "  ask someone who can read its log to run: "
                                                    : "  read its log: ");
        put_explaining_command(d, &e->line);
        put_printable(&e->out, buffer_text(&e->line));
        buffer_putc(&e->out, '\n');
    }
    if (d->state == POD_OK)
        return;
    if (d->state == POD_UNPINNED && d->pod->status.quote.len > 0)
        buffer_puts(&e->out, "  apart from its present trouble:\n");
    put_advice(e->report, d, wants_colour(), &e->out);
}

/* Lower is worse. A pod in trouble says more than one that merely could be. */
static int rank_of(const struct diagnosis *d)
{
    if (d->state <= POD_UNPLACEABLE)
        return 2 * (int)d->state + (d->pod->status.quote.len == 0);
    return 2 * POD_UNPINNED + (d->unseen ? 0 : d->pod->status.quote.len > 0 ? 1 : (int)d->state);
}

bool print_pod_explanation(const struct pod_report *report)
{
    const struct diagnosis *all = BUFFER_ITEMS(&report->diagnoses, struct diagnosis), *worst = all;
    for (size_t i = 1; i < BUFFER_COUNT(&report->diagnoses, struct diagnosis); i++)
        worst = rank_of(&all[i]) < rank_of(worst) ? &all[i] : worst;

    struct explanation e = { report, report->dump, worst, worst->pod };
    put_place(&e);
    put_statements(&e);
    put_images(&e);
    put_listed_platforms(&e);
    put_diagnosis(&e);
    put_node_table(&e);
    put_what_to_do(&e);
    buffer_free(&e.line);
    return print_buffer(&e.out);
}
