/* One page that needs nothing else: it has no script, and its policy forbids any outside resource. */
#include <stdlib.h>

#include "cli/plan/limits.h"
#include "cli/plan/print.h"
#include "cli/plan/words.h"
#include "cli/util/terminal.h"

static const char style[] = {
#include "page.css.inc"
};

enum {
    REBUILDS_SHOWN = 15,  /* before the rest are folded away */
    WORKLOADS_SHOWN = 60, /* with more, each owner's table starts folded */
};

struct page {
    const struct plan *plan;
    struct buffer out;
    struct buffer words; /* text, which is escaped on its way to `out` */
};

static void put_words(struct page *p)
{
    struct buffer printable = { 0 };
    put_printable(&printable, buffer_text(&p->words));
    for (size_t i = 0; i < printable.len; i++) {
        /* With the # goes all that a CI runner would take for a command. */
        if (strchr("&<>\"'#", printable.data[i]))
            buffer_printf(&p->out, "&#%d;", printable.data[i]);
        else
            buffer_putc(&p->out, printable.data[i]);
    }
    buffer_free(&printable);
    p->words.len = 0;
}

/* Puts the words between the tags. */
static void put_element(struct page *p, const char *open, const char *close)
{
    buffer_puts(&p->out, open);
    put_words(p);
    buffer_puts(&p->out, close);
}

/* A narrow page has no row of headings, and shows the title instead. */
static void put_number(struct page *p, const char *title)
{
    buffer_printf(&p->out, "<td class=\"number\" title=\"%s\">", title);
    put_element(p, "", "</td>");
}

static void put_state(struct page *p, enum move_state state)
{
    buffer_printf(&p->out, "<td class=\"state\"><i class=\"%s\"></i>%s</td>",
                  move_state_names[state], move_state_names[state]);
}

static void put_bar(struct page *p, const struct load loads[MOVE_STATES])
{
    double whole = 0;
    for (size_t i = 0; i < MOVE_STATES; i++)
        whole += share_of(p->plan, loads[i]);
    buffer_puts(&p->out, "<span class=\"bar\">");
    for (size_t i = 0; i < MOVE_STATES && whole > 0; i++)
        buffer_printf(&p->out, "<i class=\"%s\" style=\"width:%.2f%%\"></i>",
                      move_state_names[shown_states[i]],
                      100 * share_of(p->plan, loads[shown_states[i]]) / whole);
    buffer_puts(&p->out, "</span>");
}

static void put_requests(struct page *p, struct requests requests)
{
    put_cpus(&p->words, requests.cpu_millis);
    put_number(p, "CPUs");
    put_memory(&p->words, requests.memory_bytes);
    put_number(p, "memory");
}

/* ---- The answer ------------------------------------------------------------------------------ */

static void put_limit(const char *sentence, void *context)
{
    struct page *p = context;
    buffer_puts(&p->words, sentence);
    put_element(p, "<p>", "</p>\n");
}

static void put_totals(struct page *p)
{
    static const char *const meanings[MOVE_STATES] = {
        [READY] = "Its images run there.",
        [PINNED] = "Its images run there, but a setting keeps it off.",
        [BLOCKED] = "An image has to be rebuilt.",
        [UNKNOWN] = "An image could not be read, or may not run there.",
    };

    put_bar(p, p->plan->totals);
    buffer_puts(&p->out, "\n<table class=\"cards\"><tr><th>State<th class=\"number\">Share"
                         "<th class=\"number\">CPUs<th class=\"number\">Memory"
                         "<th class=\"number\">Workloads<th>Meaning\n");
    for (size_t i = 0; i < MOVE_STATES; i++) {
        const struct load load = p->plan->totals[shown_states[i]];
        buffer_puts(&p->out, "<tr>");
        put_state(p, shown_states[i]);
        put_share(&p->words, p->plan, load);
        put_element(p, "<td class=\"number\">", "</td>");
        put_requests(p, load.requests);
        buffer_printf(&p->words, "%zu", load.workloads);
        put_number(p, "workloads");
        buffer_printf(&p->out, "<td>%s</td>\n", meanings[shown_states[i]]);
    }
    buffer_puts(&p->out, "</table>\n");
}

/* ---- Workloads ------------------------------------------------------------------------------- */

static void put_workload_table(struct page *p, const struct plan_workload *const *all, size_t count,
                               bool has_weights)
{
    buffer_printf(&p->out,
                  "<table class=\"cards\"><tr><th>Workload<th>State%s<th>What holds it back\n",
                  has_weights ? "<th class=\"number\">CPUs<th class=\"number\">Memory" : "");
    for (size_t i = 0; i < count; i++) {
        put_plan_name(&p->words, all[i]);
        put_element(p, "<tr><td class=\"name\">", "</td>");
        put_state(p, all[i]->state);
        if (has_weights)
            put_requests(p, all[i]->requests);
        put_obstacles(&p->words, p->plan, all[i], true);
        put_element(p, "<td>", "</td>\n");
        print_part(&p->out);
    }
    buffer_puts(&p->out, "</table>\n");
}

static void put_daemon_sets(struct page *p)
{
    size_t count = 0;
    while (count < p->plan->whole.workloads &&
           is_missed_daemon_set(workload_by_urgency(p->plan, count)))
        count++;
    if (count == 0)
        return;
    buffer_puts(&p->out, "<h2>DaemonSets that the new nodes would lack</h2>\n<p>These are meant to "
                         "run on every node, as agents for logs and security are.</p>\n");
    put_workload_table(p, BUFFER_ITEMS(&p->plan->by_urgency, const struct plan_workload *), count,
                       false);
}

/* ---- Rebuilds -------------------------------------------------------------------------------- */

/* One column for today, and one for each rebuild. Its labels are outside the picture, which is
 * stretched to any width. */
static void put_chart(struct page *p)
{
    enum {
        MOST_LABELS = 8,
        MOST_GAPS = 40
    };

    const struct plan *plan = p->plan;
    const size_t columns = rebuild_count(plan) + 1;
    buffer_printf(&p->out,
                  "<div class=\"chart\"><div class=\"shares\"><span>100%%</span><span>75%%</span>"
                  "<span>50%%</span><span>25%%</span><span>0%%</span></div>\n"
                  "<svg viewBox=\"0 0 %zu 100\" preserveAspectRatio=\"none\" role=\"img\" "
                  "aria-label=\"The share that can move after each rebuild\">\n"
                  "<path class=\"rules\" d=\"",
                  columns);
    for (int height = 0; height <= 100; height += 25)
        buffer_printf(&p->out, "M0 %dH%zu", height, columns);
    buffer_puts(&p->out, "\"/>\n<path class=\"steps\" d=\"M0 100");
    for (size_t i = 0; i < columns; i++)
        buffer_printf(&p->out, "V%.2fh1",
                      100 - 100 * share_of(plan, i > 0 ? rebuild_at(plan, i - 1)->movable
                                                       : movable_now(plan)));
    buffer_puts(&p->out, "V100z\"/>\n<path class=\"gaps\" d=\"");
    for (size_t i = 1; i < columns && columns <= MOST_GAPS; i++)
        buffer_printf(&p->out, "M%zu 0V100", i);
    buffer_puts(&p->out, "\"/></svg>\n<div class=\"counts\">");

    size_t step = 1; /* 1, 2, 5, 10, 20 and so on */
    for (size_t turn = 0; columns > step * MOST_LABELS; turn++)
        step = turn % 3 == 1 ? step * 5 / 2 : step * 2;
    for (size_t i = 0; i < columns; i += step)
        buffer_printf(&p->out, "<span style=\"left:%.2f%%\">%zu</span>",
                      100 * ((double)i + 0.5) / (double)columns, i);
    buffer_puts(&p->out, "</div><div class=\"axis\">Images rebuilt</div></div>\n");
}

static void put_rebuild_table(struct page *p, size_t first, size_t end)
{
    buffer_puts(&p->out,
                "<table class=\"cards\"><tr><th>Image<th class=\"number\">Blocks"
                "<th class=\"number\">Frees<th class=\"number\">Then movable<th>Owners<th>Note\n");
    for (size_t i = first; i < end; i++) {
        const struct plan_image *image = rebuild_at(p->plan, i);
        buffer_printf(&p->words, "%zu. %.*s", i + 1, TEXT_ARGS(image->name));
        put_element(p, "<tr><td class=\"name\">", "</td>");
        put_share(&p->words, p->plan, image->blocks);
        put_number(p, "blocks");
        put_share(&p->words, p->plan, image->frees);
        put_number(p, "frees");
        put_share(&p->words, p->plan, image->movable);
        put_number(p, "then movable");

        put_owners_of(&p->words, p->plan, image, 4);
        put_element(p, "<td title=\"owners\">", "</td>");

        put_shortcut(&p->words, image);
        if (image->is_in_daemon_set)
            buffer_puts(&p->words, p->words.len > 0 ? "; in a DaemonSet" : "in a DaemonSet");
        put_element(p, "<td>", "</td>\n");
        print_part(&p->out);
    }
    buffer_puts(&p->out, "</table>\n");
}

static void put_rebuilds(struct page *p)
{
    const size_t count = rebuild_count(p->plan);
    if (count == 0)
        return;
    buffer_puts(&p->out,
                "<h2>The share that can move after each rebuild</h2>\n<p>DaemonSets' images "
                "come first, and then those that free most. A workload counts once all of "
                "its images are known to run there, and its pin is taken to be lifted.</p>\n");
    put_chart(p);
    put_rebuild_table(p, 0, count < REBUILDS_SHOWN ? count : REBUILDS_SHOWN);
    if (count <= REBUILDS_SHOWN)
        return;
    buffer_printf(&p->out, "<details><summary>The other %zu</summary>\n", count - REBUILDS_SHOWN);
    put_rebuild_table(p, REBUILDS_SHOWN, count);
    buffer_puts(&p->out, "</details>\n");
}

/* ---- Owners ---------------------------------------------------------------------------------- */

struct owner {
    const struct plan_workload *const *workloads;
    struct load all, held_back, by_state[MOVE_STATES];
};

/* What needs work comes first, and the heaviest of that. */
static int by_owner(const void *first, const void *second)
{
    const struct plan_workload *a = *(const struct plan_workload *const *)first;
    const struct plan_workload *b = *(const struct plan_workload *const *)second;
    int order = compare_texts(a->owner, b->owner);
    order = order ? order : (a->state == READY) - (b->state == READY);
    order = order ? order : compare_loads(load_of(b), load_of(a));
    return order ? order : (a > b) - (a < b);
}

static int by_load_held_back(const void *first, const void *second)
{
    const struct owner *a = first, *b = second;
    const int order = compare_loads(b->held_back, a->held_back);
    return order ? order : compare_texts(a->workloads[0]->owner, b->workloads[0]->owner);
}

/* Sorts `workloads`, into which the owners point. */
static void group_by_owner(struct buffer *workloads, struct buffer *owners)
{
    const struct plan_workload **all = BUFFER_ITEMS(workloads, const struct plan_workload *);
    const size_t count = BUFFER_COUNT(workloads, void *);
    if (count == 0)
        return;
    qsort(all, count, sizeof(void *), by_owner);
    for (size_t i = 0; i < count;) {
        struct owner owner = { &all[i] };
        for (; i < count && text_equal(all[i]->owner, owner.workloads[0]->owner); i++) {
            load_add(&owner.all, load_of(all[i]));
            load_add(&owner.by_state[all[i]->state], load_of(all[i]));
            if (all[i]->state != READY)
                load_add(&owner.held_back, load_of(all[i]));
        }
        buffer_append(owners, &owner, sizeof owner);
    }
    if (owners->len > 0)
        qsort(owners->data, BUFFER_COUNT(owners, struct owner), sizeof(struct owner),
              by_load_held_back);
}

static void put_owners(struct page *p)
{
    struct buffer workloads = { 0 }, owners = { 0 };
    buffer_append(&workloads, p->plan->by_urgency.data, p->plan->by_urgency.len);
    group_by_owner(&workloads, &owners);
    buffer_puts(&p->out, "<h2>Owners</h2>\n<p>Those that hold back most come first.</p>\n");
    for (size_t i = 0; i < BUFFER_COUNT(&owners, struct owner); i++) {
        const struct owner *owner = &BUFFER_ITEMS(&owners, struct owner)[i];
        buffer_printf(&p->out, "<details%s><summary>",
                      p->plan->whole.workloads <= WORKLOADS_SHOWN ? " open" : "");
        put_bar(p, owner->by_state);
        buffer_printf(&p->words, "%.*s", TEXT_ARGS(owner->workloads[0]->owner));
        put_element(p, "<b>", "</b> ");
        buffer_puts(&p->words, "holds back ");
        put_share(&p->words, p->plan, owner->held_back);
        buffer_printf(&p->words, ", in %zu of ", owner->held_back.workloads);
        put_count(&p->words, owner->all.workloads, "workload", "workloads");
        put_element(p, "<span>", "</span></summary>\n");
        put_workload_table(p, owner->workloads, owner->all.workloads, true);
        buffer_puts(&p->out, "</details>\n");
    }
    buffer_free(&workloads);
    buffer_free(&owners);
}

bool print_plan_html(const struct plan *plan)
{
    struct page p = { plan };
    buffer_printf(&p.out,
                  "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                  "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                  "<meta http-equiv=\"Content-Security-Policy\" "
                  "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
                  "<title>The move to %s</title>\n<style>\n%.*s</style>\n<h1>The move to %s</h1>\n",
                  plan->destination, (int)sizeof style, style, plan->destination);
    put_headline(&p.words, plan);
    put_element(&p, "<p class=\"headline\">", "</p>\n");
    tell_limits(plan, put_limit, &p);
    put_totals(&p);
    put_daemon_sets(&p);
    put_rebuilds(&p);
    put_owners(&p);
    buffer_puts(&p.out, "</html>\n");
    buffer_free(&p.words);
    return print_buffer(&p.out);
}
