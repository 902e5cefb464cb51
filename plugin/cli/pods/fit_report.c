#include "cli/pods/fit_report.h"

#include "cli/pods/advice.h"
#include "cli/pods/cause.h"
#include "cli/util/memory.h"
#include "cli/util/table.h"
#include "cli/util/tree.h"

/* Those that the diagnosis warns of, though nothing is known to fail on all their nodes. */
static osfilter_platform_set suspected_platforms(const struct pod_report *report,
                                                 const struct diagnosis *d)
{
    if (d->basis == BY_ERROR && d->error->suspect == SUSPECT_NODE)
        return listed_platform_of(report->dump, d->pod->node) & ~d->pod->siblings_run_on;
    return d->state == POD_UNPINNED ? finding_of(report, d)->platforms & ~d->pod->siblings_run_on
                                    : 0;
}

struct listed_fit listed_fit_of(const struct pod_report *report, const struct diagnosis *d)
{
    const struct dumped_pod *pod = d->pod;
    const osfilter_platform_set suspected = suspected_platforms(report, d);
    const osfilter_platform_set sure =
        assess_dumped(report->assessor, replacement_of(pod), (struct evidence){ 0 })->fitting;
    const osfilter_platform_set blamed =
        is_inferred(d) && !blames_one_node(d)
            ? listed_platform_of(report->dump, pod->node) | pod->siblings_fail_on
            : 0;
    const osfilter_assessment *a = assess_with_failure(report, d);
    const osfilter_platform_set left = a->schedulable & ~blamed;

    struct listed_fit fit = {
        .fitting = left & a->fitting & sure & ~suspected,
        .seen = left & pod->siblings_run_on & ~sure,
        .kept_off = ~a->schedulable,
    };
    fit.doubtful = left & (a->doubtful | (a->fitting & suspected)) & ~fit.seen;
    fit.failing = a->schedulable & ~(fit.fitting | fit.seen | fit.doubtful);
    return fit;
}

/* ---- The table ------------------------------------------------------------------------------- */

struct node_fit {
    enum {
        FITS_NOT,
        MAY_FIT,
        FITS,
    } answer;
    const char *reason;
};

struct table_maker {
    const struct pod_dump *dump;
    const struct diagnosis *diagnosis;
    struct listed_fit listed;
    osfilter_platform_set in_doubt; /* for the pod itself, with no evidence */
};

static struct node_fit fit_by_rule(const struct table_maker *t, size_t node,
                                   osfilter_verdict verdict)
{
    const struct pod_dump *dump = t->dump;
    const struct dumped_pod *pod = t->diagnosis->pod;
    const osfilter_platform_set platform = listed_platform_of(dump, node);
    size_t image;
    const bool is_for_images = verdict == OSFILTER_FITS
                                   ? dump->lib->pod_doubtful_image(pod->parsed->pod, dump->nodes,
                                                                   node, &image) == OSFILTER_OK
                                   : is_image_verdict(verdict) && t->diagnosis->verdict != verdict;
    const bool runs_there = platform & pod->siblings_run_on ||
                            (node == pod->node && t->diagnosis->basis == BY_RUNNING_ANYWAY);

    if (runs_there && (is_for_images || verdict == OSFILTER_ASSUMED_OS_MISMATCH) &&
        t->diagnosis->verdict != verdict)
        return (struct node_fit){ FITS, "seen to run" };
    if (is_for_images && (platform ? platform & t->in_doubt : verdict == OSFILTER_FITS))
        return (struct node_fit){ MAY_FIT, "image-doubtful" };
    if (is_for_images && verdict == OSFILTER_FITS) /* the Nodes settled the doubt */
        return (struct node_fit){ FITS_NOT, "image in doubt, and another node surely fits" };
    return (struct node_fit){ verdict == OSFILTER_FITS ? FITS : FITS_NOT,
                              dump->lib->verdict_reason(verdict) };
}

static struct node_fit fit_on(const struct table_maker *t, size_t node, osfilter_verdict verdict)
{
    const struct diagnosis *d = t->diagnosis;
    const osfilter_platform_set platform = listed_platform_of(t->dump, node);
    const struct node_fit fit = fit_by_rule(t, node, verdict);
    if (fit.answer == FITS_NOT || !d->reason)
        return fit;
    if (platform & t->listed.failing || (is_inferred(d) && node == d->pod->node) ||
        (d->basis == BY_CORDON && BUFFER_ITEMS(&t->dump->cordoned, bool)[node]))
        return (struct node_fit){ FITS_NOT, d->reason };
    if (d->state == POD_UNPLACEABLE && d->basis == BY_FINDING)
        return (struct node_fit){ FITS_NOT, platform ? "not selected" : "not listed" };
    return fit.answer == FITS && platform & t->listed.doubtful
               ? (struct node_fit){ MAY_FIT, d->reason }
               : fit;
}

/* Counts nodes by the digit of the answer, the reason, a tab, and the platform. */
static json_t *count_nodes(const struct pod_report *report, const struct diagnosis *d)
{
    struct table_maker t = { report->dump, d, listed_fit_of(report, d) };
    t.in_doubt = assess_dumped(report->assessor, d->pod->parsed, (struct evidence){ 0 })->doubtful;
    const osfilter_verdict *verdicts = judge_nodes(report->assessor, d->pod->parsed);
    json_t *counts = json_object();
    struct buffer key = { 0 };
    for (size_t i = 0; i < node_count(t.dump); i++, key.len = 0) {
        const struct node_fit fit = fit_on(&t, i, verdicts[i]);
        buffer_printf(&key, "%d%s\t", fit.answer, fit.reason);
        put_node_platform(t.dump, i, &key);
        json_int_t count = json_integer_value(tree_get(counts, buffer_text(&key)));
        tree_set(counts, buffer_text(&key), json_integer(count + 1));
    }
    buffer_free(&key);
    return counts;
}

void put_node_table(const struct pod_report *report, const struct diagnosis *d, struct buffer *out)
{
    static const char *const answers[] = { "no", "maybe", "yes" };

    if (node_count(report->dump) == 0)
        return;
    struct table table = { 0 };
    json_t *counts = count_nodes(report, d);
    table_row(&table, (const char *[]){ "PLATFORM", "NODES", "FITS", "REASON", NULL });
    for (void *at = json_object_iter(counts); at && !memory_has_run_out();
         at = json_object_iter_next(counts, at)) {
        const char *key = json_object_iter_key(at), *tab = strchr(key, '\t');
        char reason[64];
        snprintf(reason, sizeof reason, "%.*s", (int)(tab - key - 1), key + 1);
        table_cell(&table, text_of(tab + 1));
        table_count(&table, (size_t)json_integer_value(json_object_iter_value(at)));
        table_row(&table, (const char *[]){ answers[key[0] - '0'], reason, NULL });
    }
    json_decref(counts);
    buffer_putc(out, '\n');
    table_finish(&table, out);
    if (!report->dump->images)
        buffer_puts(out, "Images were not read, so this leaves out what they are built for.\n");
    else if (lacks_an_image(report->dump, d->pod))
        buffer_puts(out, "This leaves out the images that were not read.\n");
}
