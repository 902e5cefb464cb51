#include "cli/plan/limits.h"
#include "cli/plan/print.h"
#include "cli/plan/words.h"
#include "cli/util/table.h"
#include "cli/util/terminal.h"

struct screen {
    const struct plan *plan;
    bool is_whole;
    bool is_cut;
    struct buffer out, words;
    struct table table;
};

static void end_cell(struct screen *s)
{
    table_cell(&s->table, s->words.len > 0 ? buffer_text(&s->words) : text_of("-"));
    s->words.len = 0;
}

static void end_line(struct screen *s)
{
    put_printable(&s->out, buffer_text(&s->words));
    buffer_putc(&s->out, '\n');
    s->words.len = 0;
    print_part(&s->out);
}

/* Returns how many of them to show. */
static size_t put_heading(struct screen *s, const char *heading, size_t count, size_t most)
{
    const size_t shown = s->is_whole || count < most ? count : most;
    if (shown < count)
        buffer_printf(&s->out, "\n%s (%zu of %zu):\n", heading, shown, count);
    else if (count > 0)
        buffer_printf(&s->out, "\n%s:\n", heading);
    s->is_cut |= shown < count;
    return shown;
}

static void put_totals(struct screen *s)
{
    table_row(&s->table, (const char *[]){ "STATE", "SHARE", "CPU", "MEMORY", "WORKLOADS", NULL });
    for (size_t i = 0; i < MOVE_STATES; i++) {
        const struct load load = s->plan->totals[shown_states[i]];
        table_cell(&s->table, text_of(move_state_names[shown_states[i]]));
        put_share(&s->words, s->plan, load);
        end_cell(s);
        put_cpus(&s->words, load.requests.cpu_millis);
        end_cell(s);
        put_memory(&s->words, load.requests.memory_bytes);
        end_cell(s);
        table_count(&s->table, load.workloads);
        table_end_row(&s->table);
    }
    table_finish(&s->table, &s->out);
    s->table = (struct table){ 0 };
}

static void put_workloads(struct screen *s, const char *heading, size_t most,
                          bool (*is_listed)(const struct plan_workload *))
{
    size_t count = 0;
    for (size_t i = 0; i < s->plan->whole.workloads; i++)
        count += is_listed(workload_by_urgency(s->plan, i));
    for (size_t i = 0, left = put_heading(s, heading, count, most); left > 0; i++) {
        const struct plan_workload *workload = workload_by_urgency(s->plan, i);
        if (!is_listed(workload))
            continue;
        buffer_puts(&s->words, "  ");
        put_plan_name(&s->words, workload);
        if (!workload->is_daemon_set) {
            buffer_puts(&s->words, ", ");
            put_share(&s->words, s->plan, load_of(workload));
        }
        buffer_puts(&s->words, ": ");
        put_obstacles(&s->words, s->plan, workload, s->is_whole);
        end_line(s);
        left--;
    }
}

static void put_rebuilds(struct screen *s)
{
    const struct plan *plan = s->plan;
    const size_t shown =
        put_heading(s, "Rebuild, in this order", rebuild_count(plan), REBUILDS_ON_ONE_SCREEN);
    if (shown > 0)
        table_row(&s->table, (const char *[]){ "  IMAGE", "BLOCKS", "FREES", "THEN MOVABLE",
                                               "OWNERS", "INSTEAD", NULL });
    for (size_t i = 0; i < shown; i++) {
        const struct plan_image *image = rebuild_at(plan, i);
        buffer_puts(&s->words, "  ");
        put_image_name(&s->words, image, s->is_whole);
        end_cell(s);
        put_share(&s->words, plan, image->blocks);
        buffer_puts(&s->words, image->is_in_daemon_set ? " + DaemonSet" : "");
        end_cell(s);
        put_share(&s->words, plan, image->frees);
        end_cell(s);
        put_share(&s->words, plan, image->movable);
        end_cell(s);
        put_owners_of(&s->words, plan, image, s->is_whole ? SIZE_MAX : 2);
        end_cell(s);
        put_shortcut(&s->words, image);
        end_cell(s);
        table_end_row(&s->table);
    }
    table_finish(&s->table, &s->out);
}

static bool is_pinned(const struct plan_workload *workload)
{
    return !workload->is_daemon_set && workload->state == PINNED;
}

static bool is_unknown(const struct plan_workload *workload)
{
    return !workload->is_daemon_set && workload->state == UNKNOWN;
}

static bool is_blocked(const struct plan_workload *workload)
{
    return !workload->is_daemon_set && workload->state == BLOCKED;
}

static void put_limit(const char *sentence, void *context)
{
    struct screen *s = context;
    buffer_puts(&s->words, sentence);
    end_line(s);
}

bool print_plan_text(const struct plan *plan, bool is_whole)
{
    struct screen s = { plan, is_whole };
    put_headline(&s.words, plan);
    end_line(&s);
    tell_limits(plan, put_limit, &s);
    buffer_putc(&s.out, '\n');
    put_totals(&s);
    put_workloads(&s, "DaemonSets that the new nodes would lack", 3, is_missed_daemon_set);
    put_rebuilds(&s);
    put_workloads(&s, "Pins to lift", 2, is_pinned);
    put_workloads(&s, "Unknown", 1, is_unknown);
    put_workloads(&s, "Ready, if the new nodes have a label", 1, needs_label);
    if (is_whole)
        put_workloads(&s, "Blocked", 0, is_blocked);
    if (s.is_cut)
        buffer_puts(&s.out, "\n-o wide lists them all.\n");
    buffer_free(&s.words);
    return print_buffer(&s.out);
}
