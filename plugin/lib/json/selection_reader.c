#include "lib/rule/selection.h"

#include "lib/arguments.h"

struct reader {
    struct selection *selection;
    struct source *source;
    const osfilter_options *options;
};

static bool is_neutral(struct text key, const osfilter_options *options)
{
    static const char *const places[] = {
        "topology.kubernetes.io/zone",
        "topology.kubernetes.io/region",
        "failure-domain.beta.kubernetes.io/zone",
        "failure-domain.beta.kubernetes.io/region",
    };

    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (text_is(key, places[i]))
            return true;
    for (size_t i = 0; i < options->neutral_label_count; i++)
        if (text_equal(key, text_from(options->neutral_labels[i])))
            return true;
    return false;
}

static enum label mention(const struct reader *r, struct text key)
{
    enum label label = label_of(key);
    if (label == LABEL_OS || label == LABEL_BETA_OS || label == LABEL_BUILD)
        r->selection->names_os = true;
    if (label == LABEL_OTHER && !is_neutral(key, r->options))
        r->selection->names_pool = true;
    return label;
}

static void read_selector(const struct reader *r, const struct pod_fields *fields)
{
    struct span values[LABEL_COUNT] = { 0 };
    struct text keys[LABEL_COUNT];
    struct scanner s;
    struct text key;
    for (span_members(&s, r->source, fields->spec.node_selector); scan_member(&s, &key);) {
        struct span value = scan_span(&s);
        enum label label = label_of(key);
        if (label != LABEL_OTHER) {
            keys[label] = key;
            values[label] = value;
        } else if (span_string(r->source, value).data) {
            mention(r, key);
        }
    }

    for (unsigned label = 0; label < LABEL_COUNT; label++) {
        if (!values[label].data || (label == LABEL_OS && fields->without_os_selector))
            continue;
        mention(r, keys[label]);
        r->selection->selector[label] = symbol_of(span_string(r->source, values[label]));
        r->selection->selected_labels |= 1U << label;
    }
}

static enum match match_of(struct text name)
{
    static const char *const names[] = {
        [MATCH_IN] = "In",         [MATCH_NOT_IN] = "NotIn",
        [MATCH_EXISTS] = "Exists", [MATCH_DOES_NOT_EXIST] = "DoesNotExist",
        [MATCH_GREATER] = "Gt",    [MATCH_LESS] = "Lt",
    };

    enum match match = MATCH_IN;
    while (match < MATCH_INVALID && !text_is(name, names[match]))
        match++;
    return match;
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

static bool has_right_values(struct requirement *requirement, struct text last_value)
{
    switch (requirement->match) {
    case MATCH_IN:
    case MATCH_NOT_IN:
        return requirement->value_count > 0;
    case MATCH_EXISTS:
    case MATCH_DOES_NOT_EXIST:
        return requirement->value_count == 0;
    case MATCH_GREATER:
    case MATCH_LESS:
        return requirement->value_count == 1 && parse_int64(last_value, &requirement->bound);
    default:
        return false;
    }
}

/* Returns false for an invalid requirement on a platform label, which makes its term false. */
static bool read_requirement(const struct reader *r, struct span expression)
{
    struct span key, operator_name, values, item;
    span_pick(r->source, expression,
              (struct pick[]){
                  { "key", &key }, { "operator", &operator_name }, { "values", &values }, { 0 } });
    struct requirement requirement = {
        .label = mention(r, span_string(r->source, key)),
        .match = match_of(span_string(r->source, operator_name)),
        .first_value = BUFFER_COUNT(&r->selection->values, struct symbol),
    };
    if (requirement.label == LABEL_OTHER)
        return true;

    bool is_valid = true;
    struct symbol value = { 0 };
    struct scanner s;
    for (span_elements(&s, r->source, values); span_next_element(&s, &item);) {
        value = symbol_of(span_string(r->source, item));
        is_valid &= is_label_value(value.text);
        buffer_append(&r->selection->values, &value, sizeof value);
        requirement.value_count++;
    }
    is_valid &= has_right_values(&requirement, value.text);
    buffer_append(&r->selection->requirements, &requirement, sizeof requirement);
    return is_valid;
}

static void read_term(const struct reader *r, struct span term)
{
    struct buffer *requirements = &r->selection->requirements;
    struct span expressions, fields, expression;
    span_pick(
        r->source, term,
        (struct pick[]){ { "matchExpressions", &expressions }, { "matchFields", &fields }, { 0 } });
    bool has_fields = span_has_elements(r->source, fields);
    r->selection->names_pool |= has_fields;

    size_t start = requirements->len;
    bool is_empty = !has_fields;
    bool is_valid = true;
    struct scanner s;
    for (span_elements(&s, r->source, expressions); span_next_element(&s, &expression);) {
        is_empty = false;
        is_valid &= read_requirement(r, expression);
    }

    size_t count = BUFFER_COUNT(requirements, struct requirement);
    if (is_empty || !is_valid)
        requirements->len = start;
    else if (requirements->len > start)
        BUFFER_ITEMS(requirements, struct requirement)[count - 1].ends_term = true;
    else /* It asks nothing of the platform, and the scheduler has checked the rest. */
        r->selection->needs_term = false;
}

static void read_affinity(const struct reader *r, struct span affinity)
{
    struct span required = span_member(r->source, span_member(r->source, affinity, "nodeAffinity"),
                                       "requiredDuringSchedulingIgnoredDuringExecution");
    struct span terms = span_member(r->source, required, "nodeSelectorTerms");
    r->selection->needs_term = required.data != NULL;

    struct scanner s;
    struct span term;
    for (span_elements(&s, r->source, terms); span_next_element(&s, &term);)
        read_term(r, term);
    if (r->selection->requirements.failed || r->selection->values.failed)
        source_fail_memory(r->source);
}

void selection_read(struct selection *selection, struct source *source,
                    const struct pod_fields *fields, const osfilter_options *options)
{
    const struct reader reader = { selection, source, options };
    *selection = (struct selection){ 0 };
    if (fields->spec.node_selector.data)
        read_selector(&reader, fields);
    if (fields->spec.affinity.data)
        read_affinity(&reader, fields->spec.affinity);
}
