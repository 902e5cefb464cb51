/* Each rebuild and workload is written on a line of its own, and no tree of the whole is built. */
#include <inttypes.h>

#include "cli/inventory/listed_image.h"
#include "cli/plan/print.h"
#include "cli/plan/words.h"
#include "cli/util/terminal.h"
#include "cli/util/tree.h"

static void put_element(struct buffer *out, struct text value)
{
    buffer_put_separator(out);
    tree_write_string(out, value);
}

static void put_requests(struct buffer *out, struct requests requests)
{
    buffer_printf(out, ",\"cpu_millis\":%" PRId64 ",\"memory_bytes\":%" PRId64, requests.cpu_millis,
                  requests.memory_bytes);
}

static const char *truth(bool value)
{
    return value ? "true" : "false";
}

static void put_rebuild(struct buffer *out, const struct plan *plan, const struct plan_image *image,
                        struct buffer *owners)
{
    tree_write_member(out, "{\"image\":", image->name);
    buffer_printf(out,
                  ",\"frees_cpu_millis\":%" PRId64 ",\"blocks_cpu_millis\":%" PRId64
                  ",\"movable_cpu_millis\":%" PRId64 ",\"owners\":[",
                  image->frees.requests.cpu_millis, image->blocks.requests.cpu_millis,
                  image->movable.requests.cpu_millis);
    list_owners(plan, image, owners);
    for (size_t i = 0; i < BUFFER_COUNT(owners, struct text); i++)
        put_element(out, BUFFER_ITEMS(owners, struct text)[i]);
    buffer_printf(out, "],\"in_daemon_set\":%s", truth(image->is_in_daemon_set));
    tree_write_member(out, ",\"newer_tag\":", buffer_text(&image->newer_tag));
    put_built_for(out, image->built_for);
    buffer_putc(out, '}');
}

static void put_images(struct buffer *out, const struct plan *plan, struct image_uses uses)
{
    buffer_puts(out, ",\"blocked_by\":[");
    for (const struct image_use *use = uses.first; use != uses.end; use++)
        if (use->blocks)
            put_element(out, plan_image_at(plan, use->image)->name);
    buffer_puts(out, "],\"unknown_images\":[");
    for (const struct image_use *use = uses.first; use != uses.end; use++) {
        if (use->blocks)
            continue;
        buffer_put_separator(out);
        tree_write_member(out, "{\"image\":", plan_image_at(plan, use->image)->name);
        tree_write_member(out, ",\"message\":", use->why_unknown);
        buffer_putc(out, '}');
    }
    buffer_putc(out, ']');
}

static void put_workload(struct buffer *out, const struct plan *plan,
                         const struct plan_workload *workload, struct buffer *words)
{
    tree_write_member(out, "{\"kind\":", workload->kind);
    tree_write_member(out, ",\"namespace\":", workload->namespace);
    tree_write_member(out, ",\"name\":", workload->name);
    tree_write_member(out, ",\"owner\":", workload->owner);
    tree_write_member(out, ",\"state\":", text_of(move_state_names[workload->state]));
    put_requests(out, workload->requests);
    buffer_printf(out, ",\"pods\":%zu", workload->pods);
    put_images(out, plan, workload->uses);
    if (workload->pinned) {
        words->len = 0;
        buffer_puts(words, "pinned ");
        put_how_to_lift(words, plan, workload);
        tree_write_member(out, ",\"pin\":{\"by\":", text_of(pinned_by(workload)));
        tree_write_member(out, ",\"message\":", buffer_text(words));
        buffer_putc(out, '}');
    }
    if (workload->other_label)
        tree_write_member(out, ",\"selects_on\":", text_of(workload->other_label));
    if (workload->is_daemon_set)
        buffer_printf(out, ",\"lacks_toleration\":%s", truth(workload->lacks_toleration));
    if (built_from(workload).data)
        tree_write_member(out, ",\"built_from\":", built_from(workload));
    buffer_putc(out, '}');
}

static void start_item(struct buffer *out, size_t index)
{
    print_part(out);
    buffer_puts(out, index > 0 ? ",\n" : "\n");
}

bool print_plan_json(const struct plan *plan)
{
    struct buffer out = { 0 }, scratch = { 0 };
    tree_write_member(&out, "{\"to\":", text_of(plan->destination));
    buffer_puts(&out, ",\n\"totals\":{");
    for (size_t i = 0; i < MOVE_STATES; i++) {
        const struct load load = plan->totals[shown_states[i]];
        buffer_put_separator(&out);
        buffer_printf(&out, "\"%s\":{\"workloads\":%zu", move_state_names[shown_states[i]],
                      load.workloads);
        put_requests(&out, load.requests);
        buffer_putc(&out, '}');
    }
    buffer_puts(&out, "},\n\"rebuild\":[");
    for (size_t i = 0; i < rebuild_count(plan); i++) {
        start_item(&out, i);
        put_rebuild(&out, plan, rebuild_at(plan, i), &scratch);
    }
    buffer_puts(&out, "\n],\"workloads\":[");
    for (size_t i = 0; i < plan->whole.workloads; i++) {
        start_item(&out, i);
        put_workload(&out, plan, workload_by_urgency(plan, i), &scratch);
    }
    buffer_printf(&out, "\n],\"left_out\":%zu}\n", plan->totals[LEFT_OUT].workloads);
    buffer_free(&scratch);
    return print_buffer(&out);
}
