#include "cli/check/findings.h"

#include "cli/check/pod_parts.h"
#include "cli/check/selector_lines.h"
#include "cli/util/tree.h"

static const char *system_name(osfilter_systems system)
{
    return system == OSFILTER_LINUX ? "linux" : system == OSFILTER_WINDOWS ? "windows" : NULL;
}

static bool is_reported(const struct inventory *inventory, const struct workload *workload,
                        enum rule rule)
{
    return rule != NO_RULE && !workload->has_placeholder &&
           !((inventory->ignored_rules | workload->ignored_rules) & 1U << rule);
}

/* The kubelet runs it from a file, and no scheduler sees it. */
static bool is_static_pod(const struct inventory *inventory, const struct workload *workload)
{
    return text_is(pooled_text(inventory, workload->controller.kind), "Node");
}

/* At most one of these three rules is broken. */
static enum rule placement_rule(const struct inventory *inventory, const struct workload *workload)
{
    const osfilter_assessment *assessment = &workload->assessment;
    enum rule rule = NO_RULE;
    if (workload->is_placed_by_patch || is_static_pod(inventory, workload))
        return rule;
    if (!runs_on(workload))
        rule = RULE_CONFLICT;
    else if (runs_on(workload) != assessment->schedulable)
        rule = RULE_NOT_SCHEDULED;
    else if (runs_on(workload) == (OSFILTER_LINUX | OSFILTER_WINDOWS) && !assessment->selects_os &&
             !workload->lacks_runtime_class)
        rule = RULE_UNPINNED;
    return is_reported(inventory, workload, rule) ? rule : NO_RULE;
}

static bool is_error(const struct workload *workload, enum rule rule)
{
    return rules[rule].is_error || (rule == RULE_UNPINNED && workload->assessment.guessed);
}

const char *missing_os(const struct inventory *inventory, const struct workload *workload)
{
    return placement_rule(inventory, workload) == NO_RULE ? NULL
                                                          : system_name(workload->assessment.pin);
}

/* ---- Words ----------------------------------------------------------------------------------- */

static void describe_conflict(const struct inventory *inventory, const struct workload *workload,
                              struct buffer *out)
{
    const char *path = workload->pod_path;
    const char *not_linux = workload->assessment.linux_ruled_out_by;
    const char *not_windows = workload->assessment.windows_ruled_out_by;
    struct text class = pooled_text(inventory, workload->runtime_class);
    if (workload->contested_label.len > 0) {
        buffer_printf(
            out, "it runs on no OS: %sspec.nodeSelector and RuntimeClass %.*s differ on %.*s", path,
            TEXT_ARGS(class), TEXT_ARGS(pooled_text(inventory, workload->contested_label)));
        return;
    }
    if (strcmp(not_linux, not_windows) == 0)
        buffer_printf(out, "it runs on no OS: %s%s rules out both linux and windows", path,
                      not_linux);
    else
        buffer_printf(out, "it runs on no OS: %s%s rules out linux, and %s%s rules out windows",
                      path, not_linux, path, not_windows);
    if (class.len > 0 && !workload->lacks_runtime_class)
        buffer_printf(out, " (with the selector of RuntimeClass %.*s)", TEXT_ARGS(class));
}

static void describe_unpinned(const struct workload *workload, struct buffer *out)
{
    static const struct {
        const char *cause;
        const char *words;
    } causes[] = {
        { "default-os", "; its OS is assumed from --default-os" },
        { "host-process", "; hostProcess needs windows" },
        { "node-name", "; no OS is assumed, as it has a nodeName" },
        { "daemon-pod", "; no OS is assumed, as a DaemonSet owns it" },
        { "runtime-class", "; no OS is assumed, as it has a RuntimeClass" },
        { "virtual-node", "; no OS is assumed, as it tolerates virtual nodes" },
        { "other-selector", "; no OS is assumed, as its other selectors may mean one (see "
                            "--neutral-label)" },
        { "windows-hint", "; no OS is assumed, as it hints at windows" },
    };

    buffer_puts(out,
                "it has no OS selector, so it can be scheduled on both linux and windows nodes");
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        if (strcmp(workload->assessment.guess_cause, causes[i].cause) == 0)
            buffer_puts(out, causes[i].words);
}

static void describe_placement(const struct inventory *inventory, const struct workload *workload,
                               enum rule rule, struct buffer *out)
{
    const osfilter_assessment *assessment = &workload->assessment;
    if (rule == RULE_CONFLICT)
        describe_conflict(inventory, workload, out);
    else if (rule == RULE_UNPINNED)
        describe_unpinned(workload, out);
    else
        buffer_printf(out, "it can be scheduled on %s nodes, whose kubelet refuses it for %s%s",
                      system_name(assessment->schedulable & ~assessment->admitted),
                      workload->pod_path, assessment->pin_reason);
}

/* ---- Visits ---------------------------------------------------------------------------------- */

struct visit {
    void (*visit)(const struct finding *, void *);
    void *context;
    struct buffer message;
};

static void give(struct visit *v, struct finding finding)
{
    finding.message = buffer_text(&v->message);
    v->visit(&finding, v->context);
    v->message.len = 0;
}

PRINTF_LIKE(2, 3) static void give_note(struct visit *v, const char *format, ...)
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
                       struct visit *v)
{
    for (size_t i = 0; i < workload->remark_count; i++) {
        const struct remark *note = remark_of(inventory, workload, i);
        if (note->rule == NO_RULE)
            give_note(v, "%.*s", TEXT_ARGS(pooled_text(inventory, note->message)));
    }
    if (workload->has_placeholder)
        give_note(v, "not judged, as a placeholder stands for its platform: render the template, "
                     "as with 'helm template', and check the result");
    if (workload->is_placed_by_patch)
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
        give_note(v, "fixed: added " OS_LABEL ": %s to %sspec.nodeSelector",
                  system_name(runs_on(workload)), workload->pod_path);
    if (workload->why_not_fixed)
        give_note(v, "cannot fix the file, and left it alone: %s", workload->why_not_fixed);
}

bool visit_findings(const struct inventory *inventory, const struct workload *workload,
                    void (*visit)(const struct finding *, void *), void *context)
{
    struct visit v = { visit, context };
    for (size_t i = 0; i < workload->remark_count; i++) {
        const struct remark *made = remark_of(inventory, workload, i);
        if (is_reported(inventory, workload, made->rule))
            visit(&(struct finding){ made->rule, is_error(workload, made->rule),
                                     pooled_text(inventory, made->message) },
                  context);
    }

    enum rule rule = placement_rule(inventory, workload);
    if (rule != NO_RULE) {
        const char *os = missing_os(inventory, workload);
        describe_placement(inventory, workload, rule, &v.message);
        give(&v, (struct finding){ rule, is_error(workload, rule),
                                   .needs_selector = rule != RULE_CONFLICT,
                                   .os = os ? os : OS_TO_CHOOSE });
    }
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
        enum rule rule = placement_rule(inventory, workload);
        if (rule != NO_RULE)
            count(&totals, workload, rule);
        for (size_t j = 0; j < workload->remark_count; j++)
            if (is_reported(inventory, workload, remark_of(inventory, workload, j)->rule))
                count(&totals, workload, remark_of(inventory, workload, j)->rule);
    }
    return totals;
}
