#include "cli/inventory/findings.h"

#include "cli/inventory/describe.h"
#include "cli/inventory/namespaces.h"
#include "cli/util/tree.h"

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
           (rule == RULE_NO_PLATFORM && workload->placement.pin) ||
           (rule == RULE_IMAGE_NOT_SCHEDULED && workload->placement.ruled_out_by_images);
}

bool has_os_finding(const struct inventory *inventory, const struct workload *workload)
{
    const struct placement *placement = &workload->placement;
    return is_placement_reported(inventory, workload, placement->os_rule) ||
           (is_placement_reported(inventory, workload, placement->image_rule) &&
            needs_selector(workload, placement->image_rule));
}

bool has_placement_finding(const struct inventory *inventory, const struct workload *workload)
{
    const struct placement *placement = &workload->placement;
    return is_placement_reported(inventory, workload, placement->os_rule) ||
           is_placement_reported(inventory, workload, placement->image_rule) ||
           is_placement_reported(inventory, workload, placement->doubt_rule);
}

bool is_silenced(const struct inventory *inventory, const struct workload *workload)
{
    const struct placement *placement = &workload->placement;
    enum rule rule = placement->os_rule != NO_RULE ? placement->os_rule : placement->image_rule;
    return (placement->pin || placement->pin_architecture) &&
           (inventory->ignored_rules | workload->ignored_rules) & 1U << rule;
}

struct selector missing_selector(const struct inventory *inventory, const struct workload *workload)
{
    const struct placement *placement = &workload->placement;
    const char *os = has_os_finding(inventory, workload) ? system_name(placement->pin) : NULL;
    /* The architecture was chosen for that OS, and without a class that may select another. */
    bool needs_architecture = is_placement_reported(inventory, workload, placement->image_rule) &&
                              (os || !placement->pin || is_one_system(placement->schedulable)) &&
                              !workload->lacks_runtime_class;
    const struct selector ours =
        selector_of(os, needs_architecture ? placement->pin_architecture : NULL);

    const struct selector outer = platform_selected_by(namespace_selector_of(inventory, workload));
    for (size_t key = 0; key < SELECTOR_KEYS; key++)
        if (ours.values[key].data && outer.values[key].data &&
            !text_equal(ours.values[key], outer.values[key]))
            return (struct selector){ 0 };
    return ours;
}

/* With a list, they mend all of its findings. Without one, a message holds the exclusions. */
static struct selector_lines lines_to_add(const struct inventory *inventory,
                                          const struct workload *workload, enum rule rule)
{
    const struct placement *placement = &workload->placement;
    const osfilter_platforms *list = inventory->options->platforms;
    struct selector_lines lines = { pooled_text(inventory, workload->pod_path), workload->shape };
    if (rule != RULE_NOT_SCHEDULED && rule != RULE_UNPINNED && rule != RULE_IMAGE_NOT_SCHEDULED &&
        !needs_selector(workload, rule))
        return lines;
    if (list && placement->needs_choice) {
        lines.selector = selector_for_platform(suggested_platform(
            inventory->lib, list, placement->platforms_fitting & placement->platforms_left));
        return lines;
    }

    const char *os = NULL;
    if (needs_selector(workload, rule) || placement->needs_choice ||
        (list && has_os_finding(inventory, workload)))
        os = placement->pin ? system_name(placement->pin) : OS_TO_CHOOSE;
    if (list && is_placement_reported(inventory, workload, placement->image_rule))
        lines.excluded = pooled_text(inventory, placement->excluded);
    lines.selector = selector_of(os, lines.excluded.len > 0 ? placement->pin_architecture : NULL);
    return lines;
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

static void give_remarked_notes(const struct inventory *inventory, const struct workload *workload,
                                struct finding_visit *v)
{
    const bool are_images_read = inventory->images && workload->placement.unread_images.len == 0;
    for (size_t i = 0; i < workload->remark_count; i++) {
        const struct remark *note = remark_of(inventory, workload, i);
        if (note->rule == NO_RULE && !(note->is_moot_with_images && are_images_read) &&
            (!note->only_on || note->only_on == runs_on(workload)))
            give_note(v, "%.*s", TEXT_ARGS(pooled_text(inventory, note->message)));
    }
}

static void give_notes_on_fix(const struct inventory *inventory, const struct workload *workload,
                              struct finding_visit *v)
{
    if (selector_key_set(workload->added)) {
        buffer_puts(&v->message, "fixed: added ");
        put_selector(&v->message, workload->added, "");
        give_note(v, " to %.*sspec.nodeSelector",
                  TEXT_ARGS(pooled_text(inventory, workload->pod_path)));
    }
    if (selector_key_set(workload->added) && workload->patching_overlay.len > 0)
        give_note(v,
                  "%.*s changes its nodeSelector, and a JSON patch there may replace what was "
                  "added: check what 'kustomize build' makes of it",
                  TEXT_ARGS(pooled_text(inventory, workload->patching_overlay)));
    if (workload->why_not_fixed.len > 0)
        give_note(v, "cannot fix %s, and left it alone: %.*s",
                  workload->is_custom ? "it" : "the file",
                  TEXT_ARGS(pooled_text(inventory, workload->why_not_fixed)));
}

static void give_notes(const struct inventory *inventory, const struct workload *workload,
                       struct finding_visit *v)
{
    const struct placement *placement = &workload->placement;
    struct text unread = pooled_text(inventory, placement->unread_images);
    for (size_t at = 0; at < unread.len; at += strlen(unread.data + at) + 1)
        give_note(v, "%s", unread.data + at);
    if (workload->placement.seeks_virtual_node && workload->placement.schedulable == BOTH_SYSTEMS)
        give_note(v, "it gets no OS selector, as it is meant for a virtual node, which may lack "
                     "the OS label");
    if (workload->has_placeholder)
        give_note(v, "not judged, as a placeholder stands for its platform: render the template, "
                     "as with 'helm template', and check the result");
    else if (inventory->options->platforms && workload->is_daemon_set &&
             !placement->platforms_schedulable && !placement->seeks_virtual_node &&
             placement->os_rule == NO_RULE)
        give_note(v, "it selects none of the cluster's platforms, so it makes no pods");
    if (workload->is_placed_by_overlay)
        give_note(v, "its %s: check what 'kustomize build' makes of it",
                  placement->os_rule != NO_RULE
                      ? "OS is not judged, as a patch selects one"
                      : "images are not judged, as its kustomization changes them or its selector");
    const struct namespace_selector outer = namespace_selector_of(inventory, workload);
    if (outer.selector.data && (has_placement_finding(inventory, workload) ||
                                selector_key_set(platform_selected_by(outer))))
        give_note(
            v,
            "%s %.*s has the annotation %.*s: %.*s, and the API server may refuse a pod whose "
            "own selector differs",
            workload->namespace.len > 0 ? "its Namespace" : "beside it, the Namespace",
            TEXT_ARGS(outer.namespace), TEXT_ARGS(outer.annotation),
            TEXT_ARGS(text_clip(outer.selector, 200)));
    struct text class = pooled_text(inventory, workload->runtime_class);
    if (workload->lacks_runtime_class && tree_get(inventory->runtime_classes, class))
        give_note(v,
                  "the input has RuntimeClasses named %.*s with different selectors: check each "
                  "cluster's files apart",
                  TEXT_ARGS(class));
    else if (workload->lacks_runtime_class)
        give_note(v, "RuntimeClass %.*s is not in the input, and may select an OS: add its file",
                  TEXT_ARGS(class));
}

static void give_placement(const struct inventory *inventory, const struct workload *workload,
                           enum rule rule, enum rule next, struct finding_visit *v)
{
    if (!is_placement_reported(inventory, workload, rule))
        return;
    struct finding finding = { rule, is_error(workload, rule),
                               .needs_selector = needs_selector(workload, rule),
                               .lines = lines_to_add(inventory, workload, rule) };
    finding.has_lines_below =
        is_placement_reported(inventory, workload, next) &&
        lines_to_add(inventory, workload, next).selector.values[SELECTS_OS].data;
    describe_finding(inventory, workload, rule, &v->message);
    give(v, finding);
}

void visit_findings(const struct inventory *inventory, const struct workload *workload,
                    void (*visit)(const struct finding *, void *), void *context)
{
    const struct placement *placement = &workload->placement;
    struct finding_visit v = { visit, context };
    for (size_t i = 0; i < workload->remark_count; i++) {
        const struct remark *made = remark_of(inventory, workload, i);
        if (is_reported(inventory, workload, made->rule))
            visit(&(struct finding){ made->rule, is_error(workload, made->rule),
                                     pooled_text(inventory, made->message) },
                  context);
    }

    give_placement(inventory, workload, placement->os_rule, placement->image_rule, &v);
    give_placement(inventory, workload, placement->image_rule, NO_RULE, &v);
    give_placement(inventory, workload, placement->doubt_rule, NO_RULE, &v);
    give_remarked_notes(inventory, workload, &v);
    give_notes(inventory, workload, &v);
    give_notes_on_fix(inventory, workload, &v);
    buffer_free(&v.message);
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
        totals.fixed += selector_key_set(workload->added) != 0;
        const struct placement *placement = &workload->placement;
        const enum rule found[] = { placement->os_rule, placement->image_rule,
                                    placement->doubt_rule };
        for (size_t j = 0; j < COUNT_OF(found); j++)
            if (is_placement_reported(inventory, workload, found[j]))
                count(&totals, workload, found[j]);
        for (size_t j = 0; j < workload->remark_count; j++)
            if (is_reported(inventory, workload, remark_of(inventory, workload, j)->rule))
                count(&totals, workload, remark_of(inventory, workload, j)->rule);
    }
    return totals;
}
