#include "cli/inventory/findings.h"

#include "cli/edit/selector_lines.h"
#include "cli/inventory/describe.h"
#include "cli/util/tree.h"
#include "common/labels.h"

static bool is_reported(const struct inventory *inventory, const struct workload *workload,
                        enum rule rule)
{
    return rule != NO_RULE && !workload->has_placeholder &&
           !((inventory->ignored_rules | workload->ignored_rules) & 1U << rule);
}

/* For the library's findings, which may not hold where something that it was not given selects. */
static bool is_placement_reported(const struct inventory *inventory,
                                  const struct workload *workload, enum rule rule)
{
    return is_reported(inventory, workload, rule) && !workload->is_placed_by_overlay &&
           !(rule == RULE_UNPINNED && workload->lacks_runtime_class);
}

static bool is_error(const struct workload *workload, enum rule rule)
{
    return rules[rule].is_error || (rule == RULE_UNPINNED && workload->placement.guessed);
}

/* Whether an OS selector would mend it. */
static bool needs_selector(const struct workload *workload, enum rule rule)
{
    return rule == RULE_NOT_SCHEDULED || rule == RULE_UNPINNED ||
           (rule == RULE_IMAGE_NOT_SCHEDULED && workload->placement.ruled_out_by_images);
}

bool has_os_finding(const struct inventory *inventory, const struct workload *workload)
{
    const struct placement *placement = &workload->placement;
    return is_placement_reported(inventory, workload, placement->os_rule) ||
           (is_placement_reported(inventory, workload, placement->image_rule) &&
            needs_selector(workload, placement->image_rule));
}

bool is_silenced(const struct inventory *inventory, const struct workload *workload)
{
    const struct placement *placement = &workload->placement;
    enum rule rule = placement->os_rule != NO_RULE ? placement->os_rule : placement->image_rule;
    return placement->pin && (inventory->ignored_rules | workload->ignored_rules) & 1U << rule;
}

const char *missing_os(const struct inventory *inventory, const struct workload *workload)
{
    return has_os_finding(inventory, workload) ? system_name(workload->placement.pin) : NULL;
}

/* ---- Visits ---------------------------------------------------------------------------------- */

struct finding_visit {
    void (*visit)(const struct finding *, void *);
    void *context;
    struct buffer message;
};

static void give(struct finding_visit *v, struct finding finding)
{
    finding.message = buffer_text(&v->message);
    v->visit(&finding, v->context);
    v->message.len = 0;
}

PRINTF_LIKE(2, 3) static void give_note(struct finding_visit *v, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    buffer_vprintf(&v->message, format, args);
    va_end(args);
    give(v, (struct finding){ NO_RULE });
}

static const struct remark *remark_of(const struct inventory *inventory,
                                      const struct workload *workload, size_t index)
{
    return &BUFFER_ITEMS(&inventory->remarks, struct remark)[workload->first_remark + index];
}

static void give_notes(const struct inventory *inventory, const struct workload *workload,
                       struct finding_visit *v)
{
    struct text unread = pooled_text(inventory, workload->placement.unread_images);
    for (size_t i = 0; i < workload->remark_count; i++) {
        const struct remark *note = remark_of(inventory, workload, i);
        if (note->rule == NO_RULE &&
            !(note->is_from_image_name && inventory->images && unread.len == 0))
            give_note(v, "%.*s", TEXT_ARGS(pooled_text(inventory, note->message)));
    }
    for (size_t at = 0; at < unread.len; at += strlen(unread.data + at) + 1)
        give_note(v, "%s", unread.data + at);
    if (workload->placement.seeks_virtual_node && workload->placement.schedulable == BOTH_SYSTEMS)
        give_note(v, "it gets no OS selector, as it is meant for a virtual node, which may lack "
                     "the OS label");
    if (workload->has_placeholder)
        give_note(v, "not judged, as a placeholder stands for its platform: render the template, "
                     "as with 'helm template', and check the result");
    if (workload->is_placed_by_overlay)
        give_note(v, "its OS is not judged, as a patch selects one: check what 'kustomize build' "
                     "makes of it");
    struct text class = pooled_text(inventory, workload->runtime_class);
    if (workload->lacks_runtime_class && tree_get(inventory->runtime_classes, class))
        give_note(v,
                  "the input has RuntimeClasses named %.*s with different selectors: check each "
                  "cluster's files apart",
                  TEXT_ARGS(class));
    else if (workload->lacks_runtime_class)
        give_note(v, "RuntimeClass %.*s is not in the input, and may select an OS: add its file",
                  TEXT_ARGS(class));
    if (workload->is_fixed)
        give_note(v, "fixed: added " OS_LABEL ": %s to %.*sspec.nodeSelector",
                  system_name(runs_on(workload)),
                  TEXT_ARGS(pooled_text(inventory, workload->pod_path)));
    if (workload->why_not_fixed.len > 0)
        give_note(v, "cannot fix %s, and left it alone: %.*s",
                  workload->is_custom ? "it" : "the file",
                  TEXT_ARGS(pooled_text(inventory, workload->why_not_fixed)));
}

static void give_placement(const struct inventory *inventory, const struct workload *workload,
                           enum rule rule, struct finding_visit *v)
{
    if (!is_placement_reported(inventory, workload, rule))
        return;
    const char *os = system_name(workload->placement.pin);
    describe_finding(inventory, workload, rule, &v->message);
    give(v, (struct finding){ rule, is_error(workload, rule),
                              .needs_selector = needs_selector(workload, rule),
                              .os = os ? os : OS_TO_CHOOSE });
}

bool visit_findings(const struct inventory *inventory, const struct workload *workload,
                    void (*visit)(const struct finding *, void *), void *context)
{
    struct finding_visit v = { visit, context };
    for (size_t i = 0; i < workload->remark_count; i++) {
        const struct remark *made = remark_of(inventory, workload, i);
        if (is_reported(inventory, workload, made->rule))
            visit(&(struct finding){ made->rule, is_error(workload, made->rule),
                                     pooled_text(inventory, made->message) },
                  context);
    }

    give_placement(inventory, workload, workload->placement.os_rule, &v);
    give_placement(inventory, workload, workload->placement.image_rule, &v);
    give_notes(inventory, workload, &v);

    bool is_fine = !v.message.failed;
    buffer_free(&v.message);
    return is_fine;
}

static void count(struct totals *totals, const struct workload *workload, enum rule rule)
{
    ++*(is_error(workload, rule) ? &totals->errors : &totals->warnings);
}

struct totals count_findings(const struct inventory *inventory)
{
    struct totals totals = { 0 };
    for (size_t i = 0; i < workload_count(inventory); i++) {
        const struct workload *workload = workload_at(inventory, i);
        if (workload->is_owned)
            continue;
        totals.workloads++;
        totals.fixed += workload->is_fixed;
        if (is_placement_reported(inventory, workload, workload->placement.os_rule))
            count(&totals, workload, workload->placement.os_rule);
        if (is_placement_reported(inventory, workload, workload->placement.image_rule))
            count(&totals, workload, workload->placement.image_rule);
        for (size_t j = 0; j < workload->remark_count; j++)
            if (is_reported(inventory, workload, remark_of(inventory, workload, j)->rule))
                count(&totals, workload, remark_of(inventory, workload, j)->rule);
    }
    return totals;
}
