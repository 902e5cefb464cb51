/* The pods that are not ok, by their owner. */
#include <ctype.h>
#include <stdlib.h>

#include "cli/pods/advice.h"
#include "cli/pods/message.h"
#include "cli/pods/print.h"
#include "cli/util/memory.h"
#include "cli/util/terminal.h"
#include "cli/util/tree.h"

/* Advice that so many owners share is given once, after the last of them. */
enum {
    MANY_OWNERS = 3
};

struct advice {
    struct buffer lines;
    size_t owner_count;
    size_t first_owner;
};

struct owner {
    const struct diagnosis *pods; /* worst first */
    size_t count;
    size_t advice; /* an index in the page's */
    size_t index;
    size_t rank; /* `index`, or that of the first owner with which it shares advice */
};

struct pods_page {
    const struct pod_report *report;
    struct buffer out;
    struct buffer line;   /* users' text, on its way to `out` */
    struct buffer owners; /* struct owner, for each that has a pod that is not ok */
    struct buffer advice; /* struct advice, each once for each state */
};

static void end_line(struct pods_page *page)
{
    put_printable(&page->out, buffer_text(&page->line));
    buffer_putc(&page->out, '\n');
    page->line.len = 0;
}

/* ---- Grouping -------------------------------------------------------------------------------- */

static int compare_causes(const struct diagnosis *a, const struct diagnosis *b)
{
    if (a->state != b->state)
        return a->state < b->state ? -1 : 1;
    int order = a->state == POD_OK ? 0 : strcmp(a->reason, b->reason);
    if (order == 0)
        order = (int)a->basis - (int)b->basis;
    return order != 0 ? order : (int)b->pod->change.kind - (int)a->pod->change.kind;
}

static int compare_diagnoses(const void *first, const void *second)
{
    const struct diagnosis *a = first, *b = second;
    int order = compare_owners(a->pod, b->pod);
    if (order == 0)
        order = compare_causes(a, b);
    return order != 0 ? order : strcmp(a->pod->name, b->pod->name);
}

static size_t count_of_one_owner(const struct diagnosis *pods, size_t most)
{
    size_t count = 1;
    while (count < most && compare_owners(pods->pod, pods[count].pod) == 0)
        count++;
    return count;
}

static struct advice *advice_at(const struct pods_page *page, size_t index)
{
    return &BUFFER_ITEMS(&page->advice, struct advice)[index];
}

/* `known` maps a state and the lines of advice to an index. */
static void add_owner(struct pods_page *page, json_t *known, const struct diagnosis *pods,
                      size_t count)
{
    struct owner owner = { pods, count, BUFFER_COUNT(&page->advice, struct advice),
                           BUFFER_COUNT(&page->owners, struct owner) };
    struct advice advice = { .first_owner = owner.index };
    put_advice(page->report, pods, wants_colour(), &advice.lines);

    struct buffer key = { 0 };
    buffer_printf(&key, "%d%.*s", pods->state, TEXT_ARGS(buffer_text(&advice.lines)));
    const json_t *found = tree_get(known, buffer_text(&key));
    if (found)
        owner.advice = (size_t)json_integer_value(found);
    else
        tree_set(known, buffer_text(&key), json_integer((json_int_t)owner.advice));
    if (found || !buffer_append(&page->advice, &advice, sizeof advice))
        buffer_free(&advice.lines);
    buffer_free(&key);
    if (!memory_has_run_out() && buffer_append(&page->owners, &owner, sizeof owner))
        advice_at(page, owner.advice)->owner_count++;
}

static int compare_ranks(const void *first, const void *second)
{
    const struct owner *a = first, *b = second;
    if (a->pods->state != b->pods->state)
        return a->pods->state < b->pods->state ? -1 : 1;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

static void gather_owners(struct pods_page *page, const struct diagnosis *pods, size_t count)
{
    json_t *known = json_object();
    for (size_t start = 0, len; start < count; start += len) {
        len = count_of_one_owner(&pods[start], count - start);
        if (pods[start].state != POD_OK)
            add_owner(page, known, &pods[start], len);
    }
    json_decref(known);

    struct owner *owners = BUFFER_ITEMS(&page->owners, struct owner);
    size_t owner_count = BUFFER_COUNT(&page->owners, struct owner);
    for (size_t i = 0; i < owner_count; i++) {
        const struct advice *advice = advice_at(page, owners[i].advice);
        owners[i].rank = advice->owner_count >= MANY_OWNERS ? advice->first_owner : i;
    }
    if (owner_count > 0)
        qsort(owners, owner_count, sizeof *owners, compare_ranks);
}

/* ---- Printing -------------------------------------------------------------------------------- */

static void put_owner_name(const struct dumped_pod *pod, struct buffer *out)
{
    bool has_owner = pod->owner_kind[0];
    buffer_printf(out, "%s ", has_owner ? pod->owner_kind : "Pod");
    put_qualified_name(pod->namespace, has_owner ? pod->owner_name : pod->name, out);
}

/* Pods with one cause. The first stands for them all. */
static void put_cause(struct pods_page *page, const struct diagnosis *pods, size_t count)
{
    buffer_printf(&page->line, "  %s: ", pod_state_name(pods->state));
    for (size_t i = 0; i < count && i < MOST_NAMED; i++) {
        const struct dumped_pod *pod = pods[i].pod;
        buffer_printf(&page->line, "%s%s%s%s", i > 0 ? ", " : "", pod->name,
                      pod->node_name[0] ? " on " : "", pod->node_name);
    }
    if (count > MOST_NAMED)
        buffer_printf(&page->line, " and %zu more", count - MOST_NAMED);
    end_line(page);

    buffer_puts(&page->line, "    ");
    put_pod_cause(page->report, pods, &page->line);
    buffer_printf(&page->line, " [%s]", pods->reason);
    end_line(page);
    const osfilter_finding *other;
    for (size_t i = 0; (other = next_other_finding(page->report, pods, &i));) {
        buffer_printf(&page->line, "    %s [%s]", other->message, other->rule->name);
        end_line(page);
    }

    /* What the cluster says of a pod has no bearing on its replacement. */
    if (pods->state == POD_UNPINNED || (pods->state == POD_UNPLACEABLE && pods->pod->node_name[0]))
        return;
    put_log_quote(pods, &page->line);
    if (page->line.len == 0)
        buffer_append(&page->line, pods->pod->status.quote.data, pods->pod->status.quote.len);
    if (page->line.len > 0) {
        buffer_puts(&page->out, "    ");
        end_line(page);
    }
}

static void put_owner(struct pods_page *page, const struct owner *owner)
{
    const struct diagnosis *pods = owner->pods;
    put_owner_name(pods->pod, &page->line);
    end_line(page);
    for (size_t start = 0, end = 0; start < owner->count && pods[start].state != POD_OK;
         start = end) {
        while (end < owner->count && compare_causes(&pods[start], &pods[end]) == 0)
            end++;
        put_cause(page, &pods[start], end - start);
    }
}

static void put_owners(struct pods_page *page)
{
    const struct owner *owners = BUFFER_ITEMS(&page->owners, struct owner);
    size_t count = BUFFER_COUNT(&page->owners, struct owner);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || owners[i - 1].rank != owners[i].rank)
            end_line(page);
        put_owner(page, &owners[i]);
        print_part(&page->out);
        if (i + 1 < count && owners[i + 1].rank == owners[i].rank)
            continue;
        const struct advice *advice = advice_at(page, owners[i].advice);
        if (advice->owner_count >= MANY_OWNERS)
            buffer_printf(&page->out, "For each of these %zu:\n", advice->owner_count);
        buffer_append(&page->out, advice->lines.data, advice->lines.len);
    }
}

/* ---- Pods that their state does not say enough of -------------------------------------------- */

enum aside {
    NO_LOG,
    NO_IMAGES,
    HELD_BY_WEBHOOK,
    OUT_OF_MEMORY,
    OTHER_TROUBLE,
    NODE_TO_COME,
    IMAGE_CHANGE,
    RUNNING_ANYWAY,
    IN_DOUBT,
    WITH_NOTE,
    PARTLY_JUDGED,
    ASIDE_COUNT,
};

/* Each follows a count in the first line, and heads the list of those pods. */
static const char *const aside_words[ASIDE_COUNT] = {
    [NO_LOG] = "failing, and not explained without their logs",
    [NO_IMAGES] = "failing, and not explained without their images",
    [HELD_BY_WEBHOOK] = "waiting, and kept off some nodes by the webhook",
    [OUT_OF_MEMORY] = "OOMKilled",
    [OTHER_TROUBLE] = "not running, with no sign that the platform is why",
    [NODE_TO_COME] = "waiting for a node of a listed platform",
    [IMAGE_CHANGE] = "running what their image's name may no longer give",
    [RUNNING_ANYWAY] = "running where an image does not fit",
    [IN_DOUBT] = "with an image in doubt",
    [WITH_NOTE] = "with an ephemeral container for another platform",
    [PARTLY_JUDGED] = "with an image that was not judged",
};

/* The first that applies, or ASIDE_COUNT. */
static enum aside aside_of(const struct pod_report *report, const struct diagnosis *d)
{
    if (d->unseen)
        return d->unseen == UNSEEN_LOG ? NO_LOG : NO_IMAGES;
    if (has_other_trouble(d))
        return is_held_by_webhook(report, d->pod) ? HELD_BY_WEBHOOK
               : d->pod->status.is_out_of_memory  ? OUT_OF_MEMORY
                                                  : OTHER_TROUBLE;
    switch (d->state == POD_OK ? d->basis : BY_NOTHING) {
    case BY_NODE_TO_COME:
        return NODE_TO_COME;
    case BY_IMAGE_CHANGE:
        return IMAGE_CHANGE;
    case BY_RUNNING_ANYWAY:
        return RUNNING_ANYWAY;
    case BY_DOUBT:
        return IN_DOUBT;
    default:
        break;
    }
    if (d->pod->status.note.len > 0)
        return WITH_NOTE;
    const bool is_called_ok = d->state == POD_OK && !d->pod->status.has_succeeded;
    return is_called_ok && lacks_an_image(report->dump, d->pod) ? PARTLY_JUDGED : ASIDE_COUNT;
}

/* One line for each owner, and one command. */
static void put_aside(struct pods_page *page, const struct diagnosis *pods, size_t count,
                      enum aside aside)
{
    const struct diagnosis *example = NULL;
    const char *words = aside_words[aside];
    buffer_printf(&page->out, "\n%c%s:\n", toupper(words[0]), words + 1);
    for (size_t start = 0, len; start < count; start += len) {
        len = count_of_one_owner(&pods[start], count - start);
        const struct diagnosis *first = NULL;
        size_t found = 0;
        for (size_t i = start; i < start + len; i++)
            if (aside_of(page->report, &pods[i]) == aside && found++ == 0)
                first = &pods[i];
        if (!first)
            continue;
        example = example ? example : first;
        buffer_puts(&page->line, "  ");
        put_owner_name(first->pod, &page->line);
        if (first->pod->owner_kind[0])
            buffer_printf(&page->line, ": %s", first->pod->name);
        if (first->pod->node_name[0])
            buffer_printf(&page->line, " on %s", first->pod->node_name);
        if (found > 1)
            buffer_printf(&page->line, " and %zu more", found - 1);
        end_line(page);
    }
    if (!example)
        return;
    buffer_puts(&page->line, example->unseen ? "  to read one: " : "  to see why: ");
    put_explaining_command(example, &page->line);
    end_line(page);
}

/* ---- The whole ------------------------------------------------------------------------------- */

static void put_summary(const struct pod_report *report, const size_t *aside_totals,
                        struct buffer *out)
{
    const struct pod_dump *dump = report->dump;
    put_count(out, dump_pod_count(dump), "pod and ", "pods and ");
    put_count(out, node_count(dump), "node read", "nodes read");
    for (enum pod_state state = 0; state < POD_STATE_COUNT; state++)
        buffer_printf(out, "%s %zu %s", state == 0 ? ":" : ",", report->totals[state],
                      pod_state_name(state));
    if (aside_totals[NO_LOG] + aside_totals[NO_IMAGES] > 0) {
        buffer_puts(out, "; ");
        put_count(out, aside_totals[NO_LOG] + aside_totals[NO_IMAGES], "failing pod not explained",
                  "failing pods not explained");
    }
    for (enum aside aside = NO_IMAGES + 1; aside < ASIDE_COUNT; aside++)
        if (aside_totals[aside] > 0)
            buffer_printf(out, "; %zu %s", aside_totals[aside], aside_words[aside]);
    if (dump->images && dump->images->unread_count > 0) {
        buffer_puts(out, "; ");
        put_count(out, dump->images->unread_count, "image not read", "images not read");
    }
    buffer_puts(out, ".\n");
}

bool print_pods_text(struct pod_report *report)
{
    struct pods_page page = { report };
    struct diagnosis *pods = BUFFER_ITEMS(&report->diagnoses, struct diagnosis);
    size_t count = BUFFER_COUNT(&report->diagnoses, struct diagnosis);
    if (count > 0)
        qsort(pods, count, sizeof *pods, compare_diagnoses);
    size_t aside_totals[ASIDE_COUNT + 1] = { 0 };
    for (size_t i = 0; i < count; i++)
        aside_totals[aside_of(report, &pods[i])]++;

    gather_owners(&page, pods, count);
    put_summary(report, aside_totals, &page.out);
    put_owners(&page);
    for (enum aside aside = 0; aside < ASIDE_COUNT; aside++)
        if (aside_totals[aside] > 0)
            put_aside(&page, pods, count, aside);

    for (size_t i = 0; i < BUFFER_COUNT(&page.advice, struct advice); i++)
        buffer_free(&advice_at(&page, i)->lines);
    buffer_free(&page.advice);
    buffer_free(&page.owners);
    buffer_free(&page.line);
    return print_buffer(&page.out);
}
