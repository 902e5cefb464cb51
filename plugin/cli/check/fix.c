#include "cli/check/fix.h"

#include <errno.h>

#include "cli/edit/edit.h"
#include "cli/edit/replace.h"
#include "cli/input/reader.h"
#include "cli/inventory/findings.h"
#include "cli/inventory/placement.h"
#include "cli/util/terminal.h"

static bool has_unicode_line_end(struct text yaml)
{
    return memmem(yaml.data, yaml.len, "\u2028", 3) || memmem(yaml.data, yaml.len, "\u2029", 3) ||
           memmem(yaml.data, yaml.len, "\xC2\x85", 2);
}

struct file_fix {
    struct inventory *inventory;
    struct file_workloads workloads;
    struct buffer edits; /* struct selector_edit */
    struct pooled obstacle;
};

static struct selector selector_to_write(const struct workload *workload)
{
    return workload->is_custom ? (struct selector){ 0 } : selector_to_fix(workload);
}

/* The first one found is the one that is told. */
static void add_obstacle(struct file_fix *fix, const char *words)
{
    if (words && fix->obstacle.len == 0)
        fix->obstacle = pool_add(fix->inventory, text_of(words));
}

static void list_edits(struct file_fix *fix)
{
    add_obstacle(fix, fix->workloads.first->file->why_no_fix);
    for (struct workload *workload = fix->workloads.first; workload < fix->workloads.end;
         workload++) {
        if (workload->is_custom && selector_key_set(selector_to_fix(workload)))
            workload->why_not_fixed = pool_add(fix->inventory, text_of(CUSTOM_KIND_OBSTACLE));
        struct selector_edit edit = { workload->document, workload->spec_offset,
                                      selector_to_write(workload) };
        if (!selector_key_set(edit.selector))
            continue;
        buffer_append(&fix->edits, &edit, sizeof edit);
        if (workload->has_ineffective_key)
            add_obstacle(fix, INEFFECTIVE_KEY_OBSTACLE);
        if (fix->obstacle.len == 0)
            fix->obstacle = workload->overlay_obstacle;
    }
}

/* False, with a complaint, if the system refused or another program wrote to the file. */
static bool rewrite(struct file_fix *fix)
{
    const struct manifest_file *file = fix->workloads.first->file;
    struct replacement r = { file->input->real_path, &file->status };
    struct selector_edit *edits = BUFFER_ITEMS(&fix->edits, struct selector_edit);
    size_t count = BUFFER_COUNT(&fix->edits, struct selector_edit);
    struct buffer before = { 0 }, after = { 0 };
    const char *failure = !read_bytes(r.path, &before)           ? strerror(errno)
                          : !file_is_untouched(r.path, r.status) ? CHANGED_MEANWHILE
                                                                 : NULL;
    if (!failure)
        add_selectors(buffer_text(&before), edits, count, EDIT_IN_PLACE, &after);
    for (size_t i = 0; !r.obstacle && i < count; i++)
        r.obstacle = edits[i].obstacle;

    r.before = buffer_text(&before);
    r.after = buffer_text(&after);
    if (!failure && !r.obstacle && may_give_results() && !replace_file(&r))
        failure = buffer_string(&r.failure);
    if (failure)
        complain("%s: cannot fix it: %s", file->input->path, failure);
    else if (has_unicode_line_end(r.before))
        inform("%s: it has a Unicode line separator (U+2028, U+2029 or U+0085), which YAML takes "
               "for a line end: the lines after it are numbered higher than in an editor",
               file->input->path);
    add_obstacle(fix, r.obstacle);
    buffer_free(&r.failure);
    buffer_free(&before);
    buffer_free(&after);
    return !failure;
}

static bool record_outcome(const struct file_fix *fix)
{
    const struct selector_edit *edit = BUFFER_ITEMS(&fix->edits, struct selector_edit);
    size_t lines_added = 0;
    bool is_fine = true;
    for (struct workload *workload = fix->workloads.first; workload < fix->workloads.end;
         workload++) {
        workload->line += lines_added;
        if (!selector_key_set(selector_to_write(workload)))
            continue;
        workload->why_not_fixed = fix->obstacle;
        if (fix->obstacle.len == 0) {
            workload->added = edit->selector;
            lines_added += edit++->lines_added;
            is_fine &= assess_as_pinned(fix->inventory, workload, workload->added);
        }
    }
    return is_fine;
}

static bool fix_file(struct file_fix *fix)
{
    list_edits(fix);
    if (!may_give_results())
        return false;
    return fix->edits.len == 0 ||
           ((fix->obstacle.len > 0 || rewrite(fix)) && may_give_results() && record_outcome(fix));
}

bool fix_files(struct inventory *inventory)
{
    if (may_lack_nodes(inventory))
        return complain("fixed nothing, as what cannot be read may hold Nodes");
    bool is_fine = true;
    for (size_t index = 0; index < workload_count(inventory);) {
        struct file_fix fix = { inventory, next_file(inventory, &index) };
        is_fine &= fix_file(&fix);
        buffer_free(&fix.edits);
    }
    return is_fine;
}
