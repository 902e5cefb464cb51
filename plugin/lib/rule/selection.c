/* Matching, as in k8s.io/component-helpers/scheduling/corev1/nodeaffinity. */
#include "lib/rule/selection.h"

bool parse_int64(struct text text, int64_t *number)
{
    bool is_negative = text_starts_with(text, "-");
    size_t start = is_negative || text_starts_with(text, "+");
    *number = 0;
    for (size_t i = start; i < text.len; i++) {
        int digit = text.data[i] - '0';
        if (!ascii_is_digit(text.data[i]) || __builtin_mul_overflow(*number, 10, number) ||
            __builtin_add_overflow(*number, is_negative ? -digit : digit, number))
            return false;
    }
    return text.len > start;
}

static ALWAYS_INLINE bool is_listed(const struct selection *selection,
                                    const struct requirement *requirement,
                                    const struct symbol *label)
{
    for (size_t i = 0; i < requirement->value_count; i++)
        if (symbol_equal(requirement_value(selection, requirement, i), label))
            return true;
    return false;
}

static COLD bool is_beyond_bound(const struct requirement *requirement, const struct symbol *label)
{
    int64_t number;
    if (!parse_int64(symbol_text(label), &number))
        return false;
    return requirement->match == MATCH_GREATER ? number > requirement->bound
                                               : number < requirement->bound;
}

static ALWAYS_INLINE bool holds(const struct selection *selection,
                                const struct requirement *requirement, const struct symbol *label)
{
    switch (requirement->match) {
    case MATCH_IN:
        return is_listed(selection, requirement, label);
    case MATCH_NOT_IN:
        return !is_listed(selection, requirement, label);
    case MATCH_EXISTS:
        return symbol_is_set(label);
    case MATCH_DOES_NOT_EXIST:
        return !symbol_is_set(label);
    default:
        return is_beyond_bound(requirement, label);
    }
}

bool requirement_holds(const struct selection *selection, const struct requirement *requirement,
                       const struct symbol *label)
{
    return holds(selection, requirement, label);
}

bool affinity_matches(const struct selection *selection, const struct platform *platform)
{
    const struct requirement *all = BUFFER_ITEMS(&selection->requirements, struct requirement);
    bool term_holds = true;
    for (size_t i = 0; i < BUFFER_COUNT(&selection->requirements, struct requirement); i++) {
        term_holds = term_holds && holds(selection, &all[i], &platform->labels[all[i].label]);
        if (all[i].ends_term) {
            if (term_holds)
                return true;
            term_holds = true;
        }
    }
    return false;
}

void selection_release(struct selection *selection)
{
    buffer_free(&selection->requirements);
    buffer_free(&selection->values);
}
