#include "cli/check/report.h"

#include "cli/inventory/describe.h"
#include "cli/inventory/not_rendered.h"
#include "cli/inventory/sources.h"
#include "cli/util/terminal.h"
#include "cli/util/tree.h"

struct reporting {
    const struct inventory *inventory;
    void (*visit)(const struct report_item *, void *);
    void *context;
    bool wants_words;

    struct file_workloads results; /* of one source */
    const struct workload *workload;
    json_t *sharers; /* a finding's key, to the indexes of the results that have it */
    struct buffer key, subject, built_from, advice;
};

/* ---- What several results share -------------------------------------------------------------- */

static json_t *sharers_of(struct reporting *r, const struct finding *finding)
{
    r->key.len = 0;
    buffer_printf(&r->key, "%s %d %d %.*s ", finding->rule ? finding->rule->name : "",
                  finding->is_error, finding->has_lines_below,
                  TEXT_ARGS(pooled_text(r->inventory, r->workload->pod_path)));
    put_printable(&r->key, finding->message);
    /* What an overlay has added to the pod changes the wording of the lines, but not their sense. */
    put_selector_words(&r->key, (struct selector_lines){ .remedy = finding->lines.remedy });
    if (!tree_get(r->sharers, buffer_text(&r->key)))
        tree_set(r->sharers, buffer_text(&r->key), json_array());
    return tree_get(r->sharers, buffer_text(&r->key));
}

static const struct workload *sharer_at(const struct reporting *r, const json_t *sharers, size_t i)
{
    return sharers ? r->results.first + json_integer_value(json_array_get(sharers, i))
                   : r->workload;
}

static void add_sharer(const struct finding *finding, void *context)
{
    struct reporting *r = context;
    json_t *sharers = sharers_of(r, finding);
    const size_t count = json_array_size(sharers);
    if (count == 0 || sharer_at(r, sharers, count - 1) != r->workload)
        json_array_append_new(sharers, json_integer(r->workload - r->results.first));
}

/* ---- Words ----------------------------------------------------------------------------------- */

/* Where the overlays' names for it differ, it goes by the one that is written. */
static void put_subject(struct reporting *r, const json_t *sharers, size_t count)
{
    const struct inventory *inventory = r->inventory;
    struct workload named = *r->workload;
    for (size_t i = 1; i < count; i++) {
        const struct workload *other = sharer_at(r, sharers, i);
        if (!text_equal(pooled_text(inventory, other->self.name),
                        pooled_text(inventory, r->workload->self.name)))
            named.self.name = named.source->name;
        if (!text_equal(pooled_text(inventory, other->namespace),
                        pooled_text(inventory, r->workload->namespace)))
            named.namespace.len = 0;
    }
    put_workload_name(&r->subject, inventory, &named);
}

static void put_built_from(struct reporting *r, const json_t *sharers, size_t count)
{
    /* An overlay may use a base twice. */
    size_t renders = 0, shown = 0;
    for (size_t i = 0; i < count; i++)
        renders +=
            i == 0 || sharer_at(r, sharers, i)->render != sharer_at(r, sharers, i - 1)->render;
    for (size_t i = 0; i < count; i++)
        if (i == 0 || sharer_at(r, sharers, i)->render != sharer_at(r, sharers, i - 1)->render)
            put_listed_name(&r->built_from, tree_text(sharer_at(r, sharers, i)->render->name),
                            shown++, renders);
}

/* The place may be a file that is no home for the lines. */
static void put_where_lines_go(struct reporting *r, size_t sharer_count)
{
    const struct text folders = buffer_text(&r->built_from);
    if (r->workload->render->recipe->renderer == HELM)
        buffer_puts(&r->advice, "set that in the chart's values, or else in its template");
    else if (sharer_count < (size_t)(r->results.end - r->results.first))
        buffer_printf(&r->advice, "put that in a patch of %.*s, as other overlays use the file too",
                      TEXT_ARGS(folders));
    else if (!is_given_file(r->inventory, r->workload->file))
        buffer_printf(&r->advice, "put that in a patch of %.*s, if other overlays use the file too",
                      TEXT_ARGS(folders));
}

static void give_finding(const struct finding *finding, void *context)
{
    struct reporting *r = context;
    const struct workload *workload = r->workload;
    const json_t *sharers = r->sharers ? sharers_of(r, finding) : NULL;
    const size_t count = sharers ? json_array_size(sharers) : 1;
    if (sharer_at(r, sharers, 0) != workload)
        return;

    r->subject.len = r->built_from.len = r->advice.len = 0;
    if (r->wants_words)
        put_subject(r, sharers, count);
    if (r->wants_words && workload->render)
        put_built_from(r, sharers, count);
    if (finding->lines.remedy && !finding->has_lines_below && workload->render)
        put_where_lines_go(r, count);
    r->visit(&(struct report_item){ finding, workload->file, workload->line, workload,
                                    buffer_text(&r->subject), buffer_text(&r->built_from),
                                    buffer_text(&r->advice) },
             r->context);
}

static void give_unrendered(const struct unrendered_finding *found, void *context)
{
    const struct reporting *r = context;
    const struct unrendered *first = *BUFFER_ITEMS(found->all, const struct unrendered *);
    r->visit(&(struct report_item){ &(struct finding){ &not_rendered, true, found->message },
                                    first->file, first->line, .subject = found->subject,
                                    .advice = found->command },
             r->context);
}

void put_item_name(struct buffer *out, const struct report_item *item)
{
    buffer_append(out, item->subject.data, item->subject.len);
    if (item->built_from.len > 0)
        buffer_printf(out, " (built from %.*s)", TEXT_ARGS(item->built_from));
}

/* ---- Visits ---------------------------------------------------------------------------------- */

static void visit_results(struct reporting *r, void (*visit)(const struct finding *, void *))
{
    for (r->workload = r->results.first; r->workload < r->results.end; r->workload++)
        if (!r->workload->is_owned)
            visit_findings(r->inventory, r->workload, visit, r);
}

static void report(struct reporting *r)
{
    for (size_t index = 0; index < workload_count(r->inventory);) {
        r->results = next_source(r->inventory, &index);
        r->sharers = r->results.end - r->results.first > 1 ? json_object() : NULL;
        if (r->sharers)
            visit_results(r, add_sharer);
        visit_results(r, give_finding);
        json_decref(r->sharers);
    }
    visit_unrendered(r->inventory, give_unrendered, r);
    buffer_free(&r->key);
    buffer_free(&r->subject);
    buffer_free(&r->built_from);
    buffer_free(&r->advice);
}

void visit_report(const struct inventory *inventory,
                  void (*visit)(const struct report_item *, void *), void *context)
{
    report(&(struct reporting){ inventory, visit, context, .wants_words = true });
}

static void count_item(const struct report_item *item, void *context)
{
    struct totals *totals = context;
    if (item->finding->rule != NO_RULE)
        ++*(item->finding->is_error ? &totals->errors : &totals->warnings);
}

struct totals count_findings(const struct inventory *inventory)
{
    struct totals totals = { .unrendered =
                                 BUFFER_COUNT(&inventory->unrendered, struct unrendered) };
    report(&(struct reporting){ inventory, count_item, &totals });
    for (size_t index = 0; index < workload_count(inventory);) {
        const struct file_workloads all = next_source(inventory, &index);
        bool is_fixed = false;
        for (const struct workload *workload = all.first; workload < all.end; workload++) {
            totals.workloads += !workload->is_owned;
            is_fixed |= selector_changes_pod(workload->added) && !workload->has_lost_selector;
        }
        totals.fixed += is_fixed;
    }
    return totals;
}
