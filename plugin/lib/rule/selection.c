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

static bool is_label_value(struct text value)
{
    enum {
        LONGEST_VALUE = 63
    };

    for (size_t i = 0; i < value.len; i++) {
        char c = value.data[i];
        bool is_inner = i > 0 && i + 1 < value.len;
        if (!ascii_is_alnum(c) && !(is_inner && (c == '-' || c == '_' || c == '.')))
            return false;
    }
    return value.len <= LONGEST_VALUE;
}

static bool is_dns_subdomain(struct text name)
{
    enum {
        LONGEST_NAME = 253
    };

    for (size_t i = 0; i < name.len; i++) {
        const bool is_inner = i > 0 && i + 1 < name.len;
        const bool joins_words = is_inner && name.data[i] == '.' &&
                                 ascii_is_alnum(name.data[i - 1]) &&
                                 ascii_is_alnum(name.data[i + 1]);
        if (!ascii_is_alnum(name.data[i]) && !joins_words && !(is_inner && name.data[i] == '-'))
            return false;
    }
    return name.len > 0 && name.len <= LONGEST_NAME && !text_has_upper_case(name);
}

bool is_label_key(struct text key)
{
    if (key.len > 0 && memchr(key.data, '/', key.len) &&
        !is_dns_subdomain(text_take_part(&key, "/")))
        return false;
    return key.len > 0 && is_label_value(key);
}

bool requirement_validate(const struct buffer *values, struct requirement *requirement)
{
    for (size_t i = 0; i < requirement->value_count; i++)
        if (!is_label_value(symbol_text(requirement_value(values, requirement, i))))
            return false;
    switch (requirement->match) {
    case MATCH_IN:
    case MATCH_NOT_IN:
        return requirement->value_count > 0;
    case MATCH_EXISTS:
    case MATCH_DOES_NOT_EXIST:
        return requirement->value_count == 0;
    case MATCH_GREATER:
    case MATCH_LESS:
        return requirement->value_count == 1 &&
               parse_int64(symbol_text(requirement_value(values, requirement, 0)),
                           &requirement->bound);
    default:
        return false;
    }
}

static ALWAYS_INLINE bool is_listed(const struct buffer *values,
                                    const struct requirement *requirement,
                                    const struct symbol *label)
{
    for (size_t i = 0; i < requirement->value_count; i++)
        if (symbol_equal(requirement_value(values, requirement, i), label))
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

static ALWAYS_INLINE bool holds(const struct buffer *values, const struct requirement *requirement,
                                const struct symbol *label)
{
    switch (requirement->match) {
    case MATCH_IN:
        return is_listed(values, requirement, label);
    case MATCH_NOT_IN:
        return !is_listed(values, requirement, label);
    case MATCH_EXISTS:
        return symbol_is_set(label);
    case MATCH_DOES_NOT_EXIST:
        return !symbol_is_set(label);
    default:
        return is_beyond_bound(requirement, label);
    }
}

bool requirement_holds(const struct buffer *values, const struct requirement *requirement,
                       const struct symbol *label)
{
    return holds(values, requirement, label);
}

bool affinity_matches(const struct selection *selection, const struct platform *platform)
{
    const struct requirement *all = BUFFER_ITEMS(&selection->requirements, struct requirement);
    bool term_holds = true;
    for (size_t i = 0; i < BUFFER_COUNT(&selection->requirements, struct requirement); i++) {
        term_holds =
            term_holds && holds(&selection->values, &all[i], &platform->labels[all[i].label]);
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
