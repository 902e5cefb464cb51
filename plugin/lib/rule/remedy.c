#include "lib/rule/remedy.h"

#include "lib/rule/finding_text.h"
#include "lib/rule/guess.h"
#include "lib/rule/stale_pin.h"

static osfilter_text abi_string(const char *string)
{
    return text_to_abi(text_of(string));
}

static void start(struct remedy *out, const struct assessment *a)
{
    out->shown =
        (osfilter_remedy){ out->selector, 0, out->requirements, 0, a->table.sets[SCHEDULABLE] };
}

static void select_label(struct remedy *out, const osfilter_pod *pod, const char *key,
                         const char *value, osfilter_platform_set platforms)
{
    out->shown.platforms &= platforms;
    if (!(pod->selection.own_labels & 1U << label_of(text_of(key))))
        out->selector[out->shown.selector_count++] =
            (osfilter_label){ abi_string(key), abi_string(value) };
}

/* With no system, it is for the author to choose. */
static void select_os(struct remedy *out, const osfilter_pod *pod, const struct assessment *a,
                      osfilter_systems system)
{
    select_label(out, pod, OS_LABEL, system ? system_name(system) : "",
                 system ? platform_list_of(&a->list, system) : ALL_PLATFORMS);
}

static void select_architecture(struct remedy *out, const osfilter_pod *pod,
                                const struct assessment *a, architecture_set architecture)
{
    select_label(out, pod, ARCH_LABEL, architecture_names[__builtin_ctz(architecture)],
                 platform_list_with(&a->list, BOTH_SYSTEMS, architecture));
}

static void require(struct remedy *out, const char *key, const char *operator_name,
                    const osfilter_text *values, size_t count)
{
    out->requirements[out->shown.requirement_count++] =
        (osfilter_requirement){ abi_string(key), abi_string(operator_name), values, count };
}

static void exclude(struct remedy *out, const struct assessment *a, struct exclusions exclusions)
{
    osfilter_text *next = out->values;
    out->shown.platforms &= ~platform_list_excluded(&a->list, exclusions);
    for (size_t kind = 0; kind < EXCLUSION_KINDS; kind++) {
        const osfilter_text *first = next;
        for (unsigned left = exclusions.values[kind]; left; left &= left - 1)
            *next++ = abi_string(excludables[kind].values[__builtin_ctz(left)]);
        if (next > first)
            require(out, excludables[kind].label, "NotIn", first, (size_t)(next - first));
    }
}

/* Where the exclusions leave one architecture, a selector says the same in one line. Or else 0. */
static architecture_set only_architecture_left(const struct assessment *a)
{
    const architecture_set left =
        platform_list_architectures(&a->list, a->table.sets[ADMITTED] & a->left);
    return a->exclusions.values[EXCLUDED_ARCHITECTURES] && __builtin_popcount(left) == 1 ? left : 0;
}

/* ---- Advice ---------------------------------------------------------------------------------- */

static osfilter_platform_set prefer(osfilter_platform_set set, osfilter_platform_set better)
{
    return set & better ? set & better : set;
}

/* The example is where it runs now, or else one with no build to go out of date. */
static void advise_a_choice(struct remedy *out, const osfilter_pod *pod, const struct assessment *a)
{
    out->shown.choices = a->table.sets[FITTING] & a->left;
    osfilter_platform_set best = prefer(out->shown.choices, a->seen.running);
    best = prefer(prefer(best, a->table.sets[SURE]), platform_list_of(&a->list, OSFILTER_LINUX));

    const struct listed_platform chosen = a->list.entries[__builtin_ctzll(best)];
    const windows_version build = row_build(&a->list, chosen.row);
    select_os(out, pod, a, row_system(chosen.row));
    select_architecture(out, pod, a, (architecture_set)(1U << chosen.architecture));
    if (build)
        select_label(out, pod, BUILD_LABEL, windows_version_name(build, out->build).data,
                     best & -best);
}

static void advise_an_os(struct remedy *out, const osfilter_pod *pod, const struct assessment *a)
{
    const osfilter_systems seen_on = platform_list_systems(&a->list, a->seen.running);
    if (a->pin.system)
        select_os(out, pod, a, a->pin.system);
    else if (seen_on == BOTH_SYSTEMS && a->listed.runs_on == BOTH_SYSTEMS)
        require(out, OS_LABEL, "Exists", NULL, 0);
    else
        select_os(out, pod, a, is_one_system(seen_on) ? seen_on : 0);
}

static void advise(struct remedy *out, const osfilter_pod *pod, const struct assessment *a,
                   unsigned needs)
{
    start(out, a);
    if (needs && needs_choice(pod, a)) {
        advise_a_choice(out, pod, a);
        return;
    }
    if (needs & NEEDS_OS)
        advise_an_os(out, pod, a);
    if (!(needs & NEEDS_EXCLUSIONS))
        return;
    struct exclusions exclusions = a->exclusions;
    if (only_architecture_left(a)) {
        select_architecture(out, pod, a, only_architecture_left(a));
        exclusions.values[EXCLUDED_ARCHITECTURES] = 0;
    }
    exclude(out, a, exclusions);
}

/* ---- What is written ------------------------------------------------------------------------- */

/* The API server may refuse a pod whose selector differs from its namespace's. */
static bool contradicts_namespace(const struct remedy *remedy, const osfilter_pod *pod)
{
    for (size_t i = 0; i < remedy->shown.selector_count; i++) {
        const osfilter_label *label = &remedy->selector[i];
        const struct symbol *theirs = text_is(text_from(label->key), OS_LABEL)
                                          ? &pod->namespace_os
                                          : &pod->namespace_architecture;
        if (symbol_is_set(theirs) && !text_equal(symbol_text(theirs), text_from(label->value)))
            return true;
    }
    return false;
}

static bool may_write_architecture(const osfilter_pod *pod, const struct assessment *a,
                                   unsigned needs)
{
    if (a->list.kind == LIST_ASSUMED || pod->lacks_runtime_class)
        return false;
    /* It was chosen for the pinned OS, so it does not go in without that. */
    return needs & NEEDS_OS || !a->pin.system || is_one_system(a->listed.schedulable);
}

static void choose_fix(struct remedy *out, const osfilter_pod *pod, const struct assessment *a,
                       unsigned needs)
{
    start(out, a);
    if (needs & NEEDS_OS && a->pin.system)
        select_os(out, pod, a, a->pin.system);
    if (needs & NEEDS_EXCLUSIONS && only_architecture_left(a) &&
        may_write_architecture(pod, a, needs))
        select_architecture(out, pod, a, only_architecture_left(a));
    if (contradicts_namespace(out, pod))
        start(out, a);
}

/* ---- All three ------------------------------------------------------------------------------- */

bool is_rule_ignored(const osfilter_context *context, const char *rule)
{
    for (size_t i = 0; i < context->ignored_rule_count; i++)
        if (text_is(text_from(context->ignored_rules[i]), rule))
            return true;
    return false;
}

static unsigned needs_of(const struct findings *found, const osfilter_context *context)
{
    unsigned needs = 0;
    for (const struct finding *one = found->items; one < found->items + found->count; one++)
        needs |= is_rule_ignored(context, one->rule->shown.name) ? 0 : one->needs;
    return needs;
}

/* A precaution stands in for the finding that a fuller list would give, and is silenced with it. */
static bool takes_precaution(const struct assessment *a, const osfilter_context *context)
{
    const char *rule = a->pin_is_guess                       ? "os-unpinned"
                       : text_is(a->pin.reason, CAUSE_IMAGE) ? "image-not-scheduled"
                                                             : "os-not-scheduled";
    return a->pin_is_precaution && !is_rule_ignored(context, rule);
}

static void add_caution(struct remedy *out, const osfilter_pod *pod, const struct assessment *a)
{
    if (describe_lost_nodes(&out->caution, pod, a, out->shown.platforms))
        out->shown.caution = buffer_string(&out->caution);
}

/* The pod is mended afresh, as if it had never had the pin. Returns whether that gave a `fix`. */
static bool mend_without_pin(struct remedies *out, const osfilter_pod *pod,
                             const struct assessment *pinned, const osfilter_context *context)
{
    const struct lifted_pod lifted = lift_pin(pod, pinned);
    const struct assessment *a = &lifted.assessment;
    const struct findings found = findings_of(&lifted.pod, a, ALL_PLATFORMS);
    /* Silencing a rule is no reason to advise a change that breaks the pod. */
    advise(&out->advice, &lifted.pod, a, needs_of(&found, &(osfilter_context){ 0 }));
    add_caution(&out->advice, &lifted.pod, a);
    out->advice.shown.lifts_pin = true;

    choose_fix(&out->fix, &lifted.pod, a, needs_of(&found, context));
    if (!is_safe_to_lift(&lifted, pinned, out->fix.shown.platforms))
        return false;
    add_caution(&out->fix, &lifted.pod, a);
    out->fix.shown.lifts_pin = true;
    return true;
}

bool remedies_fill(struct remedies *out, const osfilter_pod *pod, const struct assessment *a,
                   const struct findings *found, const osfilter_context *context)
{
    const unsigned needs = needs_of(found, context);
    out->advice.caution = out->fix.caution = out->preventive_fix.caution = (struct buffer){ 0 };
    if (!(needs & NEEDS_LIFTING)) {
        advise(&out->advice, pod, a, needs);
        add_caution(&out->advice, pod, a);
    }
    if (!(needs & NEEDS_LIFTING) || !mend_without_pin(out, pod, a, context)) {
        choose_fix(&out->fix, pod, a, needs);
        add_caution(&out->fix, pod, a);
    }
    choose_fix(&out->preventive_fix, pod, a, needs | (takes_precaution(a, context) ? NEEDS_OS : 0));
    add_caution(&out->preventive_fix, pod, a);
    return !(out->advice.caution.failed | out->fix.caution.failed |
             out->preventive_fix.caution.failed);
}

void remedies_release(struct remedies *remedies)
{
    buffer_free(&remedies->advice.caution);
    buffer_free(&remedies->fix.caution);
    buffer_free(&remedies->preventive_fix.caution);
}
