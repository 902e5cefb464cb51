/* The part of pod_builder.h that reduces a selector and required affinity to a selection. */
#include "lib/arguments.h"
#include "lib/rule/pod_builder.h"

static bool is_neutral(struct text key, const osfilter_options *options)
{
    for (size_t i = 0; i < options->neutral_label_count; i++)
        if (text_equal(key, text_from(options->neutral_labels[i])))
            return true;
    return text_is(key, ZONE_LABEL) || text_is(key, REGION_LABEL) ||
           text_is(key, BETA_ZONE_LABEL) || text_is(key, BETA_REGION_LABEL);
}

static void mention_labels(struct selection *selection, unsigned labels)
{
    selection->names_os |= (labels & (OS_LABELS | BUILD_LABELS)) != 0;
    selection->names_arch |= (labels & ARCH_LABELS) != 0;
}

/* Spot or on-demand: any architecture is sold both ways. */
static bool is_capacity_type(struct text key)
{
    return text_is(key, "karpenter.sh/capacity-type") ||
           text_is(key, "eks.amazonaws.com/capacityType") ||
           text_is(key, "cloud.google.com/gke-spot") ||
           text_is(key, "cloud.google.com/gke-preemptible") ||
           text_is(key, "kubernetes.azure.com/scalesetpriority");
}

static void mention_doubting_label(struct pod_builder *b, struct text key)
{
    if (b->settings->options.images && !b->doubting_label.data && !is_capacity_type(key))
        b->doubting_label = key;
}

static void mention_other_label(struct pod_builder *b, struct text key)
{
    struct symbol *first = &b->pod->selection.other_label;
    key = key.data ? key : text_of("");
    if (!is_neutral(key, &b->settings->options)) {
        *first = symbol_is_set(first) ? *first : symbol_of(key);
        mention_doubting_label(b, key);
    }
    pod_builder_add_clue(b, key);
}

static void mention_namespace_label(struct pod_builder *b, struct text key)
{
    const enum label label = label_of(key);
    if (key.len == 0 || (label == LABEL_OTHER && is_neutral(key, &b->settings->options)))
        return;
    b->pod->has_namespace_selector |= !(ARCH_LABELS & 1U << label);
    if (!((OS_LABELS | BUILD_LABELS) & 1U << label))
        mention_doubting_label(b, key);
}

/* "KEY=V,KEY=V", with spaces around any part. */
static void mention_namespace_labels(struct pod_builder *b, struct text selector)
{
    while (selector.len > 0) {
        struct text pair = text_take_part(&selector, ","), key = { 0 };
        while (pair.len > 0 && key.len == 0)
            key = text_take_part(&pair, "= ");
        mention_namespace_label(b, key);
    }
}

static void mention_other_value(struct pod_builder *b, struct text key, struct text value)
{
    b->pod->seeks_virtual_node |= text_is(key, "type") && text_is(value, "virtual-kubelet");
    pod_builder_add_clue(b, value);
}

/* ---- nodeSelector ---------------------------------------------------------------------------- */

static void select_label(struct pod_builder *b, struct text key, struct text value)
{
    struct selection *selection = &b->pod->selection;
    enum label label = label_of(key);
    if (label != LABEL_OTHER) {
        selection->selector[label] = symbol_of(value);
        selection->selected_labels &= ~(1U << label);
        selection->selected_labels |= value.data ? 1U << label : 0;
    } else if (value.data) {
        mention_other_label(b, key);
        mention_other_value(b, key, value);
    }
}

void pod_builder_add_selector(struct pod_builder *b, struct text key, struct text value)
{
    if (b->os_selector_author == AUTHOR_OSFILTER && text_is(key, OS_LABEL))
        return;
    select_label(b, key, value);

    struct symbol *contested = &b->pod->selection.contested_label;
    for (size_t i = 0; b->runtime_class && i < b->runtime_class->node_selector_count; i++) {
        const osfilter_label *theirs = &b->runtime_class->node_selector[i];
        if (!text_equal(text_from(theirs->key), key))
            continue;
        if (value.data && !text_equal(text_from(theirs->value), value))
            *contested = symbol_of(key);
        else if (text_equal(symbol_text(contested), key))
            *contested = (struct symbol){ 0 };
    }
}

void pod_builder_end_selection(struct pod_builder *b)
{
    struct selection *selection = &b->pod->selection;
    selection->own_labels = selection->selected_labels;
    for (size_t i = 0; b->runtime_class && i < b->runtime_class->node_selector_count; i++) {
        const osfilter_label *label = &b->runtime_class->node_selector[i];
        select_label(b, text_from(label->key), text_from(label->value));
    }
    mention_labels(selection, selection->selected_labels);
    mention_namespace_labels(b, text_from(b->settings->options.namespace_selector));

    /* The API server refuses such a pod, so it gets an affinity that nothing matches. */
    if (symbol_is_set(&selection->contested_label)) {
        selection->needs_term = true;
        selection->requirements.len = 0;
    }
}

/* ---- Required affinity ----------------------------------------------------------------------- */

void pod_builder_start_affinity(struct pod_builder *b, struct text excluded)
{
    b->pod->selection.needs_term = true;
    if (excluded.data && b->exclusions_author != AUTHOR_USER)
        b->recorded = exclusions_parse(excluded);
}

void pod_builder_start_term(struct pod_builder *b)
{
    b->term.start = b->pod->selection.requirements.len;
    b->term.is_empty = b->term.is_valid = true;
    memset(b->term.had_exclusion, 0, sizeof b->term.had_exclusion);
}

static enum match match_of(struct text name)
{
    return text_is(name, "In")             ? MATCH_IN
           : text_is(name, "NotIn")        ? MATCH_NOT_IN
           : text_is(name, "Exists")       ? MATCH_EXISTS
           : text_is(name, "DoesNotExist") ? MATCH_DOES_NOT_EXIST
           : text_is(name, "Gt")           ? MATCH_GREATER
           : text_is(name, "Lt")           ? MATCH_LESS
                                           : MATCH_INVALID;
}

void pod_builder_start_requirement(struct pod_builder *b, struct text key,
                                   struct text operator_name)
{
    b->key = key;
    b->term.is_empty = false;
    b->requirement = (struct requirement){
        .label = label_of(key),
        .match = match_of(operator_name),
        .first_value = BUFFER_COUNT(&b->pod->selection.values, struct symbol),
    };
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

void pod_builder_add_value(struct pod_builder *b, struct text value)
{
    if (b->requirement.label == LABEL_OTHER) {
        if (b->requirement.match == MATCH_IN)
            mention_other_value(b, b->key, value);
        return;
    }
    const struct symbol symbol = symbol_of(value);
    b->term.is_valid &= is_label_value(value);
    b->requirement.value_count += buffer_append(&b->pod->selection.values, &symbol, sizeof symbol);
}

static struct text value_at(const struct pod_builder *b, size_t index)
{
    return symbol_text(requirement_value(&b->pod->selection, &b->requirement, index));
}

static bool has_right_values(struct pod_builder *b)
{
    struct requirement *requirement = &b->requirement;
    switch (requirement->match) {
    case MATCH_IN:
    case MATCH_NOT_IN:
        return requirement->value_count > 0;
    case MATCH_EXISTS:
    case MATCH_DOES_NOT_EXIST:
        return requirement->value_count == 0;
    case MATCH_GREATER:
    case MATCH_LESS:
        return requirement->value_count == 1 && parse_int64(value_at(b, 0), &requirement->bound);
    default:
        return false;
    }
}

/* We add each exclusion once to a term, so a second like it is the pod's own. */
static bool claim_exclusion(struct pod_builder *b, enum exclusion_kind kind)
{
    unsigned left = b->recorded.values[kind];
    if (!left || b->term.had_exclusion[kind] || b->requirement.match != MATCH_NOT_IN ||
        !text_is(b->key, excludables[kind].label) ||
        b->requirement.value_count != (size_t)__builtin_popcount(left))
        return false;
    for (size_t i = 0; left; i++, left &= left - 1)
        if (!text_is(value_at(b, i), excludables[kind].values[__builtin_ctz(left)]))
            return false;
    b->term.had_exclusion[kind] = true;
    return true;
}

void pod_builder_end_requirement(struct pod_builder *b)
{
    struct selection *selection = &b->pod->selection;
    if (b->requirement.label == LABEL_OTHER) {
        mention_other_label(b, b->key);
        return;
    }

    /* Our own requirement binds like any other, but says nothing of what the author meant. */
    bool is_ours =
        claim_exclusion(b, EXCLUDED_ARCHITECTURES) || claim_exclusion(b, EXCLUDED_BUILDS);
    if (is_ours && b->exclusions_author == AUTHOR_OSFILTER)
        return;
    mention_labels(selection, is_ours ? 0 : 1U << b->requirement.label);
    b->term.is_valid &= has_right_values(b);
    selection->required_labels |= 1U << b->requirement.label;
    buffer_append(&selection->requirements, &b->requirement, sizeof b->requirement);
}

void pod_builder_end_term(struct pod_builder *b, bool has_match_fields)
{
    struct selection *selection = &b->pod->selection;
    bool is_from_controller =
        b->pod->is_daemon_pod && b->settings->options.read_as == OSFILTER_AS_UNBOUND;
    if (has_match_fields && !is_from_controller)
        mention_other_label(b, text_of("metadata.name"));

    struct buffer *requirements = &selection->requirements;
    size_t count = BUFFER_COUNT(requirements, struct requirement);
    if ((b->term.is_empty && !has_match_fields) || !b->term.is_valid)
        requirements->len = b->term.start;
    else if (requirements->len > b->term.start)
        BUFFER_ITEMS(requirements, struct requirement)[count - 1].ends_term = true;
    else /* It asks nothing of the platform, and the scheduler has checked the rest. */
        selection->needs_term = false;
}
