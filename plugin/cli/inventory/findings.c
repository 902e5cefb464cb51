#include "cli/inventory/findings.h"

#include "cli/inventory/namespaces.h"
#include "cli/util/tree.h"
#include "common/labels.h"

static bool is_remark_reported(const struct inventory *inventory, const struct workload *workload,
                               const osfilter_rule *rule)
{
    return rule != NO_RULE && !workload->has_placeholder &&
           !((inventory->ignored_rules | workload->ignored_rules) &
             rule_named(inventory->lib, text_of(rule->name)));
}

/* The library's findings do not hold where something that it was not given selects. */
static bool is_judged(const struct workload *workload)
{
    return !workload->has_placeholder;
}

/* The first that is reported, from that index on; or their count. */
static size_t next_reported(const struct workload *workload, size_t index)
{
    const osfilter_assessment *assessment = workload->placement.assessment;
    while (index < assessment->finding_count &&
           (!is_judged(workload) || assessment->findings[index]->is_silenced))
        index++;
    return index;
}

bool has_placement_finding(const struct workload *workload)
{
    return next_reported(workload, 0) < workload->placement.assessment->finding_count;
}

bool is_silenced(const struct workload *workload)
{
    const osfilter_assessment *assessment = workload->placement.assessment;
    bool has_any = false;
    for (size_t i = 0; i < assessment->finding_count; i++) {
        const osfilter_finding *finding = assessment->findings[i];
        has_any |= finding->is_silenced && finding->is_error && finding->remedy;
    }
    return has_any;
}

static struct selector selector_to_write(const struct workload *workload,
                                         const osfilter_remedy *remedy)
{
    return is_judged(workload) && !workload->is_owned ? selector_of(remedy)
                                                      : (struct selector){ 0 };
}

struct selector selector_to_fix(const struct workload *workload)
{
    const osfilter_assessment *assessment = workload->placement.assessment;
    return assessment->has_skip_label ? (struct selector){ 0 }
                                      : selector_to_write(workload, assessment->fix);
}

struct selector selector_to_pin(const struct workload *workload)
{
    return selector_to_write(workload, workload->placement.assessment->preventive_fix);
}

/* ---- Visits ---------------------------------------------------------------------------------- */

struct finding_visit {
    void (*visit)(const struct finding *, void *);
    void *context;
    struct buffer message;
};

PRINTF_LIKE(2, 3) static void give_note(struct finding_visit *v, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    buffer_vprintf(&v->message, format, args);
    va_end(args);
    v->visit(&(struct finding){ NO_RULE, .message = buffer_text(&v->message) }, v->context);
    v->message.len = 0;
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
            (!note->only_on ||
             note->only_on ==
                 systems_among(inventory, workload, workload->placement.assessment->admitted)))
            give_note(v, "%.*s", TEXT_ARGS(pooled_text(inventory, note->message)));
    }
}

static void give_note_on_edit(const struct inventory *inventory, const struct workload *workload,
                              struct finding_visit *v)
{
    const struct selector edit = workload->added;
    buffer_puts(&v->message, workload->has_lost_selector ? "" : "fixed: ");
    if (edit.lifts_pin)
        buffer_puts(&v->message,
                    selector_key_set(edit) ? "lifted its pin, and added " : "took " ARCH_LABEL);
    else
        buffer_puts(&v->message, "added ");
    put_selector(&v->message, edit, "");
    give_note(v, " %s %.*sspec.nodeSelector%s", selector_key_set(edit) ? "to" : "out of",
              TEXT_ARGS(pooled_text(inventory, workload->pod_path)),
              !workload->has_lost_selector ? ""
              : edit.lifts_pin             ? ", but a patch puts the pin back: lift it there too"
                                           : ", but a patch replaces that: add it there too");
}

static void give_notes_on_fix(const struct inventory *inventory, const struct workload *workload,
                              struct finding_visit *v)
{
    const osfilter_assessment *assessment = workload->placement.assessment;
    if (assessment->has_skip_label &&
        selector_key_set(selector_to_write(workload, assessment->fix)))
        give_note(v, "it has the label " SKIP_LABEL ", so --fix leaves it alone");
    if (selector_changes_pod(workload->added))
        give_note_on_edit(inventory, workload, v);
    if (workload->why_not_lifted.len > 0)
        give_note(v, "left its pin, as %.*s",
                  TEXT_ARGS(pooled_text(inventory, workload->why_not_lifted)));
    if (workload->caution)
        v->visit(
            &(struct finding){ NO_RULE, .message = text_of(workload->caution), .is_caution = true },
            v->context);
    if (workload->why_not_fixed.len > 0)
        give_note(v, "cannot fix %s, and left it alone: %.*s",
                  workload->is_custom ? "it" : "the file",
                  TEXT_ARGS(pooled_text(inventory, workload->why_not_fixed)));
}

static void give_notes(const struct inventory *inventory, const struct workload *workload,
                       struct finding_visit *v)
{
    const osfilter_assessment *assessment = workload->placement.assessment;
    for (struct text unread = pooled_text(inventory, workload->placement.unread_images);
         unread.len > 0;)
        give_note(v, "%s", take_listed(&unread).data);
    if (assessment->left_alone && strcmp(assessment->left_alone, "virtual-node") == 0 &&
        systems_among(inventory, workload, assessment->schedulable) == BOTH_SYSTEMS)
        give_note(v, "it gets no OS selector, as it is meant for a virtual node, which may lack "
                     "the OS label");
    if (workload->has_placeholder)
        give_note(v, "not judged, as a placeholder stands for its platform: render the template, "
                     "as with 'helm template', and check the result");
    else if (!inventory->platforms->is_assumed && workload->is_daemon_set &&
             !assessment->schedulable && !assessment->left_alone && assessment->finding_count == 0)
        give_note(v, "it selects none of the cluster's platforms, so it makes no pods");
    const struct namespace_selector outer = namespace_selector_of(inventory, workload);
    if (outer.selector.data && (has_placement_finding(workload) || selects_a_platform(outer)))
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

static bool is_mended_below(const struct workload *workload, size_t index)
{
    const osfilter_assessment *assessment = workload->placement.assessment;
    while ((index = next_reported(workload, index + 1)) < assessment->finding_count)
        if (assessment->findings[index]->remedy)
            return true;
    return false;
}

static void visit_rule_findings(const struct inventory *inventory, const struct workload *workload,
                                void (*visit)(const struct finding *, void *), void *context)
{
    for (size_t i = 0; i < workload->remark_count; i++) {
        const struct remark *made = remark_of(inventory, workload, i);
        if (is_remark_reported(inventory, workload, made->rule))
            visit(&(struct finding){ made->rule, made->rule->is_error,
                                     pooled_text(inventory, made->message) },
                  context);
    }

    const osfilter_assessment *assessment = workload->placement.assessment;
    struct text messages = pooled_text(inventory, workload->placement.messages);
    for (size_t i = 0; i < assessment->finding_count; i++) {
        const osfilter_finding *found = assessment->findings[i];
        const struct finding finding = {
            found->rule,
            found->is_error,
            take_listed(&messages),
            { pooled_text(inventory, workload->pod_path), workload->shape, found->remedy },
            is_mended_below(workload, i),
            found,
        };
        if (next_reported(workload, i) == i)
            visit(&finding, context);
    }
}

void visit_findings(const struct inventory *inventory, const struct workload *workload,
                    void (*visit)(const struct finding *, void *), void *context)
{
    struct finding_visit v = { visit, context };
    visit_rule_findings(inventory, workload, visit, context);
    give_remarked_notes(inventory, workload, &v);
    give_notes(inventory, workload, &v);
    give_notes_on_fix(inventory, workload, &v);
    buffer_free(&v.message);
}
