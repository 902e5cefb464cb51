#include "cli/check/fix.h"

#include <errno.h>

#include "cli/check/verify.h"
#include "cli/edit/edit.h"
#include "cli/edit/replace.h"
#include "cli/input/reader.h"
#include "cli/inventory/findings.h"
#include "cli/inventory/not_rendered.h"
#include "cli/inventory/patched_files.h"
#include "cli/inventory/placement.h"
#include "cli/render/process.h"
#include "cli/util/terminal.h"
#include "cli/util/tree.h"

struct file_fix {
    struct inventory *inventory;
    struct file_workloads workloads;
    struct buffer edits; /* struct selector_edit */
    struct pooled obstacle;
    bool is_base; /* of some render, so the rest is kept until that has been verified */
    bool is_written;
    struct buffer before, after;
};

static struct selector selector_to_write(const struct workload *workload)
{
    return workload->is_custom ? (struct selector){ 0 } : selector_to_fix(workload);
}

/* What is still to be written for it. */
static struct selector selector_due(const struct workload *workload)
{
    return workload->why_not_lifted.len > 0 ? (struct selector){ 0 } : selector_to_write(workload);
}

/* ---- Guards ---------------------------------------------------------------------------------- */

/* The first one found is the one that is told. */
static void add_obstacle(struct file_fix *fix, const char *words)
{
    if (words && fix->obstacle.len == 0)
        fix->obstacle = pool_add(fix->inventory, text_of(words));
}

/* `words` follow the name of `culprit`. `needy` is the render to pin in the base's place. */
static void add_overlay_obstacle(struct file_fix *fix, const struct render *culprit,
                                 const char *words, const struct render *needy)
{
    struct buffer all = { 0 };
    if (culprit)
        buffer_printf(&all, "the overlay %s uses it, and %s", json_string_value(culprit->name),
                      words);
    else
        buffer_printf(&all, "as it stands it %s", words);
    if (culprit && culprit->hindrance) {
        buffer_puts(&all, ", as ");
        put_hindrance(&all, culprit);
    }
    buffer_puts(&all, "; pin each overlay instead, as with: ");
    put_render_command(&all, needy ? needy : culprit);
    buffer_printf(&all, " | osfilter pin%.*s", TEXT_ARGS(buffer_text(&fix->inventory->pin_flags)));
    add_obstacle(fix, buffer_string(&all));
    buffer_free(&all);
}

/* Why the selector that `model` needs does not suit another result of the same source; or NULL. */
static const char *difference(const struct inventory *inventory, const struct workload *model,
                              const struct workload *other)
{
    const struct selector ours = selector_to_fix(model), theirs = selector_to_fix(other);
    const osfilter_assessment *result = other->placement.assessment;
    const struct text unread = pooled_text(inventory, other->placement.unread_images);
    if (other->is_witness && unread.len > 0 &&
        !text_equal(unread, pooled_text(inventory, model->placement.unread_images)))
        return "has an image that was not read";
    const osfilter_systems their_systems =
        theirs.values[SELECTS_OS].data ? system_named(theirs.values[SELECTS_OS])
                                       : systems_among(inventory, other, result->schedulable);
    if (ours.values[SELECTS_OS].data ? their_systems != system_named(ours.values[SELECTS_OS])
                                     : theirs.values[SELECTS_OS].data != NULL)
        return "would not be given the same OS";
    const osfilter_platform_set needed =
        selector_key_set(theirs) ? result->fix->platforms : result->schedulable;
    if (ours.values[SELECTS_ARCH].data
            ? !needed || needed & ~model->placement.assessment->fix->platforms
            : theirs.values[SELECTS_ARCH].data != NULL)
        return "would not be given the same architecture";
    return NULL;
}

/* The result that needs most, of those that are reported; NULL if none needs anything. */
static const struct workload *neediest(struct file_workloads results)
{
    const struct workload *found = NULL;
    unsigned most = 0;
    for (const struct workload *result = results.first; result < results.end; result++) {
        const unsigned keys = selector_key_set(selector_due(result));
        if (!result->is_witness && keys > most) {
            found = result;
            most = keys;
        }
    }
    return found;
}

/* The first result, of those that are reported, whose pin can be lifted; or NULL. */
static const struct workload *first_to_lift(struct file_workloads results)
{
    for (const struct workload *result = results.first; result < results.end; result++)
        if (!result->is_witness && selector_to_write(result).lifts_pin)
            return result;
    return NULL;
}

/* Whether a patch has put its own value in the pin's place, so that it stays as it is. */
static bool is_beyond_lifting(const struct workload *result, struct selector lifting)
{
    return !result->has_marked_pin && !lifting.values[SELECTS_OS].data &&
           !selector_changes_pod(selector_to_write(result));
}

/* Overlays take up new images one by one, so one that lags holds back only the pin that it shares,
 * and not the rest of the file. */
static bool is_pin_held(struct inventory *inventory, struct file_workloads results,
                        struct selector lifting)
{
    const struct workload *holder = results.first;
    while (holder < results.end && (holder->is_custom || is_beyond_lifting(holder, lifting) ||
                                    selectors_equal(selector_to_write(holder), lifting)))
        holder++;
    if (holder == results.end)
        return false;
    const struct pooled why =
        holder->render ? pool_printf(inventory, "the overlay %s uses it too, and may still need it",
                                     json_string_value(holder->render->name))
                       : pool_add(inventory, text_of("as it stands, the file may still need it"));
    for (struct workload *result = results.first; result < results.end; result++)
        if (selector_to_write(result).lifts_pin)
            result->why_not_lifted = why;
    return true;
}

static void list_edit(struct file_fix *fix, struct file_workloads results)
{
    const struct workload *model = first_to_lift(results);
    if (!model || is_pin_held(fix->inventory, results, selector_to_write(model)))
        model = neediest(results);
    if (!model)
        return;
    const struct site site = site_of(model);
    const struct selector_edit edit = { site.document, site.spec_offset, selector_to_fix(model) };
    buffer_append(&fix->edits, &edit, sizeof edit);
    if (model->render && !model->source)
        add_obstacle(fix, "it is not known which object in it the workload is built from");
    for (struct workload *result = results.first; result < results.end; result++) {
        if (result->is_custom || (edit.selector.lifts_pin && !result->has_marked_pin))
            continue;
        result->added = edit.selector;
        add_obstacle(fix, result->source ? result->source->obstacle : NULL);
        add_obstacle(fix, result->has_ineffective_key ? INEFFECTIVE_KEY_OBSTACLE : NULL);
        const char *words =
            edit.selector.lifts_pin ? NULL : difference(fix->inventory, model, result);
        if (words)
            add_overlay_obstacle(fix, result->render, words, model->render);
    }
    if (model->source &&
        model->source->selector_keys & selector_key_set(new_keys_of(edit.selector)))
        add_obstacle(fix, "it has that selector already, which a patch takes away");
}

static void list_edits(struct file_fix *fix)
{
    struct inventory *inventory = fix->inventory;
    const struct manifest_file *file = fix->workloads.first->file;
    add_obstacle(fix, file->why_no_fix);
    for (struct workload *workload = fix->workloads.first; workload < fix->workloads.end;
         workload++)
        if (workload->is_custom && selector_changes_pod(selector_to_fix(workload)))
            workload->why_not_fixed = pool_add(inventory, text_of(CUSTOM_KIND_OBSTACLE));
    for (size_t index = (size_t)(fix->workloads.first - workload_at(inventory, 0));
         workload_at(inventory, index) < fix->workloads.end;)
        list_edit(fix, next_site(inventory, &index));

    for (size_t i = 0; fix->edits.len > 0 && i < render_count(&inventory->renders); i++) {
        const struct render *render = render_at(&inventory->renders, i);
        if (!json_object_get(render->files, file->input->real_path))
            continue;
        fix->is_base = true;
        if (render->hindrance)
            add_overlay_obstacle(fix, render, "is not rendered", NULL);
    }
}

/* ---- Writing --------------------------------------------------------------------------------- */

static bool has_unicode_line_end(struct text yaml)
{
    return memmem(yaml.data, yaml.len, "\u2028", 3) || memmem(yaml.data, yaml.len, "\u2029", 3) ||
           memmem(yaml.data, yaml.len, "\xC2\x85", 2);
}

/* False, with a complaint, if the system refused or another program wrote to the file. */
static bool rewrite(struct file_fix *fix)
{
    const struct manifest_file *file = fix->workloads.first->file;
    struct replacement r = { file->input->real_path, &file->status };
    struct selector_edit *edits = BUFFER_ITEMS(&fix->edits, struct selector_edit);
    size_t count = BUFFER_COUNT(&fix->edits, struct selector_edit);
    const char *failure = !read_bytes(r.path, &fix->before)      ? strerror(errno)
                          : !file_is_untouched(r.path, r.status) ? CHANGED_MEANWHILE
                                                                 : NULL;
    if (!failure)
        edit_selectors(buffer_text(&fix->before), edits, count, EDIT_IN_PLACE, &fix->after);
    for (size_t i = 0; !r.obstacle && i < count; i++)
        r.obstacle = edits[i].obstacle;

    r.before = buffer_text(&fix->before);
    r.after = buffer_text(&fix->after);
    if (!failure && !r.obstacle && may_give_results()) {
        const bool is_replaced = replace_file(&r);
        failure = is_replaced ? NULL : buffer_string(&r.failure);
        fix->is_written = is_replaced && !r.obstacle;
    }
    if (failure)
        complain("%s: cannot fix it: %s", file->input->path, failure);
    else if (has_unicode_line_end(r.before))
        inform("%s: it has a Unicode line separator (U+2028, U+2029 or U+0085), which YAML takes "
               "for a line end: the lines after it are numbered higher than in an editor",
               file->input->path);
    add_obstacle(fix, r.obstacle);
    buffer_free(&r.failure);
    return !failure;
}

/* False, with a complaint, if it cannot. */
static bool take_back(struct file_fix *fix, const char *overlay)
{
    const struct input_file *input = fix->workloads.first->file->input;
    struct stat status;
    struct buffer now = { 0 };
    struct replacement r = { input->real_path, &status, buffer_text(&fix->after),
                             buffer_text(&fix->before) };
    fix->is_written = !(stat(r.path, &status) == 0 && read_bytes(r.path, &now) &&
                        text_equal(buffer_text(&now), r.before) && replace_file(&r) && !r.obstacle);
    buffer_free(&now);
    buffer_free(&r.failure);
    if (fix->is_written)
        return complain("%s: its new selectors harm the overlay %s, and cannot be taken back: "
                        "undo them by hand",
                        input->path, overlay);
    const bool lifts = BUFFER_ITEMS(&fix->edits, struct selector_edit)->selector.lifts_pin;
    fix->obstacle = pool_printf(
        fix->inventory, "%s, the overlay %s fails to build, or changes in more than that; %s",
        lifts ? "without the pin" : "with the selector", overlay,
        lifts ? "lift it by hand" : "add it with a patch where it is needed");
    return true;
}

/* ---- Afterwards ------------------------------------------------------------------------------ */

/* `*line`, of something at that site, moves by the lines that came and went above it. */
static void move_line(const struct file_fix *fix, struct site site, size_t *line)
{
    const struct selector_edit *edits = BUFFER_ITEMS(&fix->edits, struct selector_edit);
    size_t low = 0, high = BUFFER_COUNT(&fix->edits, struct selector_edit);
    while (low < high) {
        const struct selector_edit *middle = &edits[(low + high) / 2];
        if (middle->document < site.document ||
            (middle->document == site.document && middle->spec_offset < site.spec_offset))
            low = (low + high) / 2 + 1;
        else
            high = (low + high) / 2;
    }
    *line = (size_t)((ptrdiff_t)*line + (low > 0 ? edits[low - 1].lines_added : 0));
}

static void move_lines(const struct file_fix *fix)
{
    struct selector_edit *edits = BUFFER_ITEMS(&fix->edits, struct selector_edit);
    for (size_t i = 1; i < BUFFER_COUNT(&fix->edits, struct selector_edit); i++)
        edits[i].lines_added += edits[i - 1].lines_added;
    for (struct workload *workload = fix->workloads.first; workload < fix->workloads.end;
         workload++)
        move_line(fix, site_of(workload), &workload->line);
    struct unrendered *all = BUFFER_ITEMS(&fix->inventory->unrendered, struct unrendered);
    for (size_t i = 0; i < BUFFER_COUNT(&fix->inventory->unrendered, struct unrendered); i++)
        if (all[i].file == fix->workloads.first->file)
            move_line(fix, all[i].site, &all[i].line);
}

static bool record_outcome(const struct file_fix *fix)
{
    bool is_fine = true;
    if (fix->is_written)
        move_lines(fix);
    for (struct workload *workload = fix->workloads.first; workload < fix->workloads.end;
         workload++) {
        const bool is_due = selector_changes_pod(selector_due(workload));
        if (!fix->is_written || !is_due)
            workload->added = (struct selector){ 0 };
        if (!is_due)
            continue;
        workload->why_not_fixed = fix->obstacle;
        if (selector_changes_pod(workload->added) && !workload->has_lost_selector)
            is_fine &=
                assess_as_mended(fix->inventory, workload, workload->placement.assessment->fix);
    }
    return is_fine;
}

static bool finish_fix(struct file_fix *fix)
{
    const bool is_fine = may_give_results() && record_outcome(fix);
    buffer_free(&fix->edits);
    buffer_free(&fix->before);
    buffer_free(&fix->after);
    return is_fine;
}

/* ---- All the files --------------------------------------------------------------------------- */

static bool fix_bases(struct inventory *inventory, struct file_fix *bases, size_t count)
{
    /* An interruption leaves the edits unverified, and so takes them back. */
    const sigset_t held = interruptions_hold();
    json_t *edited = json_object();
    bool is_fine = true;
    for (struct file_fix *fix = bases; fix < bases + count; fix++) {
        const struct text path = text_of(fix->workloads.first->file->input->real_path);
        is_fine &= tree_set(edited, path, json_null()) && rewrite(fix);
        if (!fix->is_written)
            json_object_del(edited, path.data);
    }
    verify_edits(inventory, edited);
    for (struct file_fix *fix = bases; fix < bases + count; fix++) {
        const char *harmed = json_string_value(
            json_object_get(edited, fix->workloads.first->file->input->real_path));
        is_fine &= !harmed || take_back(fix, harmed);
    }
    json_decref(edited);
    interruptions_release(&held);
    return is_fine;
}

static bool is_any_fix_due(const struct inventory *inventory)
{
    for (size_t i = 0; i < workload_count(inventory); i++)
        if (selector_changes_pod(selector_to_write(workload_at(inventory, i))))
            return true;
    return false;
}

bool fix_files(struct inventory *inventory)
{
    if (may_lack_nodes(inventory))
        return complain("fixed nothing, as what cannot be read may hold Nodes");
    if (is_any_fix_due(inventory))
        guard_patched_files(inventory);
    struct buffer bases = { 0 };
    bool is_fine = true;
    for (size_t index = 0; index < workload_count(inventory);) {
        struct file_fix fix = { inventory, next_file(inventory, &index) };
        list_edits(&fix);
        const bool is_due = fix.edits.len > 0 && fix.obstacle.len == 0 && may_give_results();
        if (is_due && fix.is_base && buffer_append(&bases, &fix, sizeof fix))
            continue;
        is_fine &= !is_due || rewrite(&fix);
        is_fine &= finish_fix(&fix);
    }

    struct file_fix *all = BUFFER_ITEMS(&bases, struct file_fix);
    const size_t count = BUFFER_COUNT(&bases, struct file_fix);
    is_fine &= count == 0 || fix_bases(inventory, all, count);
    for (size_t i = 0; i < count; i++)
        is_fine &= finish_fix(&all[i]);
    buffer_free(&bases);
    return is_fine;
}
