/* One pod: the answer, what to do, and then the facts, in the manner of kubectl describe. */
#include "cli/pods/advice.h"
#include "cli/pods/fit_report.h"
#include "cli/pods/message.h"
#include "cli/pods/print.h"
#include "cli/util/terminal.h"
#include "common/labels.h"
#include "common/systems.h"

struct explanation {
    const struct pod_report *report;
    const struct pod_dump *dump;
    const struct diagnosis *diagnosis;
    const struct dumped_pod *pod;
    struct buffer out;
    const char *heading; /* for the next line; then "" */
    int indent;          /* the width of headings */
    struct buffer line;  /* users' text, on its way to `out` */
};

static void end_line(struct explanation *e)
{
    buffer_printf(&e->out, "%-*s", e->indent, e->heading);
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

/* ---- The facts ------------------------------------------------------------------------------- */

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
    struct text json = e->pod->parsed->json;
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

    const osfilter_assessment *a = assess_dumped(e->report->assessor, e->pod->parsed,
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
    for (size_t i = 0; e->dump->lib->pod_image(e->pod->parsed->pod, i, &use) == OSFILTER_OK; i++) {
        buffer_printf(&e->line, "%s%s: %s", use.is_volume ? "the volume " : "", use.container,
                      use.image);
        if (use.is_missing)
            put_line(e, ", not read under --images=false");
        else if (use.skipped[0])
            put_line(e, ", not judged, as %s", use.error);
        else if (use.error[0])
            put_line(e, ", which cannot be read: %s", use.error);
        else
            put_line(e, ", built for %s", use.built_for[0] ? use.built_for : "no one platform");
    }
}

static void put_listed_platforms(struct explanation *e)
{
    const struct diagnosis *d = e->diagnosis;
    const struct listed_fit fit = listed_fit_of(e->report, d);
    const char *fits = lacks_an_image(e->dump, e->pod) ? "may fit " : "fits ";
    if (d->state == POD_UNPLACEABLE && d->basis == BY_FINDING)
        fits = "selects no node of ";
    const struct {
        const char *words;
        osfilter_platform_set set;
    } rows[] = {
        { fits, fit.fitting },
        { "is seen to run on ", fit.seen },
        { "is in doubt on ", fit.doubtful },
        { e->pod->status.runs ? "would fail on " : "fails on ", fit.failing },
        { "is kept off ", fit.kept_off },
    };

    const osfilter_platforms *list = assess_replacement(e->report->assessor, e->pod)->platforms;
    e->heading = e->dump->platforms->is_assumed ? "Assumed:" : "Listed:";
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        buffer_puts(&e->line, rows[i].words);
        put_platforms(&e->line, e->dump->lib, list, rows[i].set);
        if (e->line.len > strlen(rows[i].words))
            end_line(e);
        e->line.len = 0;
    }
}

/* ---- The answer ------------------------------------------------------------------------------ */

/* Lines after the first are indented. */
static void end_answer_line(struct explanation *e)
{
    if (e->line.len == 0)
        return;
    end_line(e);
    e->indent = 2;
}

static void put_quotes(struct explanation *e)
{
    buffer_append(&e->line, e->pod->status.quote.data, e->pod->status.quote.len);
    end_answer_line(e);
    put_log_quote(e->diagnosis, &e->line);
    end_answer_line(e);
}

static void put_trouble(struct explanation *e)
{
    const struct pod_status *status = &e->pod->status;
    const bool fails = status->crashed.len > 0 || status->has_start_error || status->has_failed;
    buffer_printf(&e->line, "%s: ",
                  status->is_out_of_memory ? "OOMKilled"
                  : e->diagnosis->unseen   ? "not explained"
                  : fails                  ? "failing"
                                           : "not running");
    put_other_trouble(e->report, e->diagnosis, &e->line);
    end_answer_line(e);
    put_quotes(e);
}

/* For a pod whose state is ok. That word is kept for one of which nothing is doubted or unread. */
static const char *word_for_ok(const struct explanation *e)
{
    const enum basis basis = e->diagnosis->basis;
    if (basis == BY_DOUBT || basis == BY_IMAGE_CHANGE)
        return "in doubt";
    if (basis == BY_NODE_TO_COME)
        return "not running";
    return lacks_an_image(e->dump, e->pod) ? "partly judged" : "ok";
}

static void put_state(struct explanation *e)
{
    const struct diagnosis *d = e->diagnosis;
    if (d->reason)
        buffer_printf(&e->line, "%s [%s]: ", pod_state_name(d->state), d->reason);
    else
        buffer_printf(&e->line, "%s: ", word_for_ok(e));
    put_pod_cause(e->report, d, &e->line);
    if (d->basis == BY_NOTHING)
        buffer_puts(&e->line, lacks_an_image(e->dump, e->pod)
                                  ? "its own fields are in order, but not every image was read"
                                  : "nothing is wrong with its platform");
    end_answer_line(e);
    const osfilter_finding *other;
    for (size_t i = 0; (other = next_other_finding(e->report, d, &i));)
        put_line(e, "%s [%s]", other->message, other->rule->name);
}

/* What is wrong now comes before what could go wrong. */
static void put_answer(struct explanation *e)
{
    const struct diagnosis *d = e->diagnosis;
    const bool is_troubled = has_other_trouble(d);
    if (is_troubled && d->state >= POD_UNPINNED) {
        put_trouble(e);
        if (d->basis != BY_NOTHING) {
            buffer_puts(&e->line, "apart from that, ");
            put_state(e);
        }
    } else {
        put_state(e);
        if (is_troubled) {
            buffer_puts(&e->line, "apart from that, ");
            put_trouble(e);
        } else {
            put_quotes(e);
        }
    }
    put_pod_note(e->pod, &e->line);
    end_answer_line(e);
}

static void put_advice_on_trouble(struct explanation *e)
{
    const struct diagnosis *d = e->diagnosis;
    if (e->pod->status.is_out_of_memory)
        put_line(e, "raise the memory limit of container %s, or make it use less",
                 e->pod->status.container);
    if (d->state >= POD_UNPINNED && is_held_by_webhook(e->report, d->pod)) {
        put_line(e, "if it must run there, as for a local volume, build its images for that "
                    "platform, and create the pod again");
        put_line(e, OPT_OUT_ADVICE);
    }
    if (d->unseen == UNSEEN_IMAGES && e->dump->images) {
        put_line(e, "see that its images can be read: the cause is below");
    } else if (d->unseen) {
        buffer_puts(&e->line, d->unseen == UNSEEN_IMAGES ? "read its images: "
                              : e->dump->has_logs ? "ask someone who can read its log to run: "
                                                  : "read its log: ");
        put_explaining_command(d, &e->line);
        end_line(e);
    }
}

static void put_what_to_do(struct explanation *e)
{
    const struct diagnosis *d = e->diagnosis;
    const size_t start = e->out.len;
    buffer_puts(&e->out, "\nWhat to do:\n");
    const size_t first_line = e->out.len;
    put_advice_on_trouble(e);
    if (d->state == POD_UNPINNED && has_other_trouble(d))
        put_line(e, "apart from its present trouble:");
    if (d->state != POD_OK)
        put_advice(e->report, d, wants_colour(), &e->out);
    if (e->out.len == first_line)
        e->out.len = start;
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

    struct explanation e = { report, report->dump, worst, worst->pod, .heading = "" };
    put_answer(&e);
    put_what_to_do(&e);
    buffer_putc(&e.out, '\n');
    e.indent = 11;
    put_place(&e);
    put_statements(&e);
    put_images(&e);
    put_listed_platforms(&e);
    put_node_table(report, worst, &e.out);
    buffer_free(&e.line);
    return print_buffer(&e.out);
}
