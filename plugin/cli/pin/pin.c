#include "cli/pin/pin.h"

#include "cli/edit/edit.h"
#include "cli/input/reader.h"
#include "cli/inventory/describe.h"
#include "cli/inventory/findings.h"
#include "cli/inventory/other_kinds.h"
#include "cli/inventory/placement.h"
#include "cli/pin/function_results.h"
#include "cli/pin/join.h"
#include "cli/pin/patches.h"
#include "cli/util/terminal.h"
#include "common/labels.h"

struct pinning {
    struct inventory *inventory;
    enum pin_output output;
    struct buffer patches; /* struct patch, one for each edit that was made */
};

/* Of a workload that lacks a selector. Known before any edit is tried. */
static const char *obstacle_of(const struct pinning *p, const struct workload *workload)
{
    if (p->output == PIN_PATCHES && !can_be_patched(workload))
        return "a patch finds its target by kind and name, and it lacks one of those";
    return workload->placement.assessment->has_skip_label ? "it has the label " SKIP_LABEL
           : workload->is_custom                          ? CUSTOM_KIND_OBSTACLE
           : workload->has_ineffective_key                ? INEFFECTIVE_KEY_OBSTACLE
                                                          : NULL;
}

static bool is_to_be_pinned(const struct pinning *p, const struct workload *workload)
{
    return selector_key_set(selector_to_pin(workload)) && !obstacle_of(p, workload);
}

struct workload_report {
    const struct inventory *inventory;
    const struct workload *workload;
    struct buffer name;
};

static void tell(struct workload_report *report, const char *lead, struct text words,
                 const char *rule)
{
    const struct workload *workload = report->workload;
    if (report->name.len == 0)
        put_workload_name(&report->name, report->inventory, workload);
    inform("%s:%zu: %s: %s: %.*s%s%s%s", file_label(workload->file->input->path), workload->line,
           buffer_string(&report->name), lead, TEXT_ARGS(words), rule ? " [" : "", rule ? rule : "",
           rule ? "]" : "");
}

static void tell_finding(const struct finding *finding, void *context)
{
    struct workload_report *report = context;
    if (finding->rule == NO_RULE) {
        tell(report, finding->is_caution ? "warning" : "note", finding->message, NULL);
        return;
    }
    struct buffer words = { 0 };
    buffer_append(&words, finding->message.data, finding->message.len);
    if (!finding->has_lines_below)
        put_selector_words(&words, finding->lines);
    const osfilter_remedy *remedy = finding->lines.remedy;
    const bool needs_os = remedy && selector_of(remedy).values[SELECTS_OS].data;
    tell(report, needs_os ? "left unpinned" : severity_name(finding->is_error), buffer_text(&words),
         finding->rule->name);
    buffer_free(&words);
}

/* `edit` is the one that was tried for it, if any. */
static bool report_workload(struct pinning *p, struct workload *workload,
                            const struct selector_edit *edit)
{
    if (workload->is_owned)
        return true;
    struct inventory *inventory = p->inventory;
    struct workload_report report = { inventory, workload };
    const char *obstacle = edit                                          ? edit->obstacle
                           : selector_key_set(selector_to_pin(workload)) ? obstacle_of(p, workload)
                                                                         : NULL;
    bool is_fine =
        !edit || obstacle ||
        assess_as_mended(inventory, workload, workload->placement.assessment->preventive_fix);
    if (edit && !obstacle)
        buffer_append(&p->patches, &(struct patch){ workload, edit->selector },
                      sizeof(struct patch));
    if (obstacle)
        tell(&report, "left unpinned", text_of(obstacle), NULL);
    else if (is_silenced(workload))
        tell(&report, "left unpinned", text_of("its finding is silenced, as by " IGNORE_ANNOTATION),
             NULL);
    if (!obstacle || workload->has_ineffective_key)
        visit_findings(inventory, workload, tell_finding, &report);
    buffer_free(&report.name);
    return is_fine;
}

static bool pin_file(struct pinning *p, struct file_workloads all, struct buffer *bytes)
{
    struct buffer edits = { 0 }, pinned = { 0 };
    for (const struct workload *workload = all.first; workload < all.end; workload++) {
        struct selector_edit edit = { workload->document, workload->spec_offset,
                                      selector_to_pin(workload) };
        if (is_to_be_pinned(p, workload))
            buffer_append(&edits, &edit, sizeof edit);
    }
    struct selector_edit *edit = BUFFER_ITEMS(&edits, struct selector_edit);
    if (edits.len > 0) {
        edit_selectors(buffer_text(bytes), edit, BUFFER_COUNT(&edits, struct selector_edit),
                       p->output == PIN_PATCHES ? EDIT_AS_PATCH : EDIT_OR_REWRITE, &pinned);
        buffer_free(bytes);
        *bytes = pinned;
    }

    bool is_fine = may_give_results();
    for (struct workload *workload = all.first; is_fine && workload < all.end; workload++) {
        bool was_tried = is_to_be_pinned(p, workload);
        is_fine = report_workload(p, workload, was_tried ? edit++ : NULL);
    }
    buffer_free(&edits);
    return is_fine;
}

bool pin_files(struct inventory *inventory, enum pin_output output, struct buffer *out)
{
    struct pinning p = { inventory, output };
    struct input_file *files = BUFFER_ITEMS(&inventory->walk.files, struct input_file);
    bool is_fine = true;
    for (size_t index = 0; is_fine && index < workload_count(inventory);) {
        struct file_workloads all = next_file(inventory, &index);
        is_fine = pin_file(&p, all, &files[all.first->file - inventory->files].bytes);
    }
    if (inventory->owned > 0)
        inform("left unpinned, as their owners are in the input: %zu object(s)", inventory->owned);
    if (inventory->patches > 0)
        inform("left unpinned, as no container has an image: %zu object(s)", inventory->patches);
    if (output == PIN_PATCHES && workload_count(inventory) == 0)
        inform("the list is empty, as the input has no workload: check that it was rendered");
    tell_of_pod_makers(inventory);
    inform_of_cautions(inventory);

    if (is_fine && output == PIN_MANIFESTS &&
        BUFFER_COUNT(&inventory->walk.files, struct input_file) == 1)
        add_function_results(inventory, &files->bytes);
    if (is_fine && output == PIN_PATCHES)
        put_patches(inventory, BUFFER_ITEMS(&p.patches, struct patch),
                    BUFFER_COUNT(&p.patches, struct patch), out);
    else if (is_fine)
        join_files(files, BUFFER_COUNT(&inventory->walk.files, struct input_file), out);
    buffer_free(&p.patches);
    return is_fine;
}
