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
    if (b->options->images && !b->doubting_label.data && !is_capacity_type(key))
        b->doubting_label = key;
}

static void mention_other_label(struct pod_builder *b, struct text key)
{
    struct symbol *first = &b->pod->selection.other_label;
    key = key.data ? key : text_of("");
    if (!is_neutral(key, b->options)) {
        *first = symbol_is_set(first) ? *first : symbol_of(key);
        mention_doubting_label(b, key);
    }
    pod_builder_add_clue(b, key);
}

static void mention_namespace_label(struct pod_builder *b, struct text key, struct text value)
{
    const enum label label = label_of(key);
    if (key.len == 0)
        return;
    node_demands_select(&b->demands, NAMESPACE_SELECTOR, key, value);
    if (label == LABEL_OS || label == LABEL_ARCH)
        *(label == LABEL_OS ? &b->pod->namespace_os : &b->pod->namespace_architecture) =
            symbol_of(value);
    if (label == LABEL_OTHER && is_neutral(key, b->options))
        return;
    b->pod->has_namespace_selector |= !(ARCH_LABELS & 1U << label);
    if (!((OS_LABELS | BUILD_LABELS) & 1U << label))
        mention_doubting_label(b, key);
}

static struct text take_word(struct text *pair)
{
    struct text word = text_of("");
    while (pair->len > 0 && word.len == 0)
        word = text_take_part(pair, "= ");
    return word;
}

/* "KEY=V,KEY=V", with spaces around any part. */
static void mention_namespace_labels(struct pod_builder *b, struct text selector)
{
    while (selector.len > 0) {
        struct text pair = text_take_part(&selector, ",");
        const struct text key = take_word(&pair);
        mention_namespace_label(b, key, take_word(&pair));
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
    const bool is_ours = label == LABEL_OS && b->added_os.data && text_equal(value, b->added_os);
    node_demands_select(&b->demands, OWN_SELECTOR, key, is_ours ? (struct text){ 0 } : value);
    if (label != LABEL_OTHER) {
        selection->selector[label] = symbol_of(value);
        selection->selected_labels &= ~(1U << label);
        selection->selected_labels |= value.data ? 1U << label : 0;
    } else if (value.data) {
        mention_other_label(b, key);
        mention_other_value(b, key, value);
    }
}

/* Our selector of one architecture stands for our exclusions, and is read as they are. */
static bool claim_architecture(struct pod_builder *b, struct text key, struct text value)
{
    if (b->added_arch.len == 0 || b->arch_selector_author == AUTHOR_USER ||
        !text_is(key, ARCH_LABEL))
        return false;
    b->selects_our_architecture = text_equal(value, b->added_arch);
    return b->selects_our_architecture;
}

void pod_builder_add_selector(struct pod_builder *b, struct text key, struct text value)
{
    const bool is_our_architecture = claim_architecture(b, key, value);
    if ((b->os_selector_author == AUTHOR_OSFILTER && text_is(key, OS_LABEL)) ||
        (b->arch_selector_author == AUTHOR_OSFILTER && is_our_architecture))
        return;
    select_label(b, key, value);
    if (is_our_architecture)
        node_demands_select(&b->demands, OWN_SELECTOR, key, (struct text){ 0 });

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
        b->pod->has_class_architecture |= text_is(text_from(label->key), ARCH_LABEL);
    }
    unsigned meant = selection->selected_labels;
    if (b->selects_our_architecture) {
        meant &= b->pod->has_class_architecture ? ~0U : ~(1U << LABEL_ARCH);
        b->pod->recorded.values[EXCLUDED_ARCHITECTURES] =
            KNOWN_ARCHITECTURES & ~architecture_named(b->added_arch);
    }
    mention_labels(selection, meant);
    mention_namespace_labels(b, text_from(b->options->namespace_selector));

    /* The API server refuses such a pod, so it gets an affinity that nothing matches. */
    if (symbol_is_set(&selection->contested_label)) {
        selection->needs_term = true;
        selection->requirements.len = 0;
    }
}

/* ---- Required affinity ----------------------------------------------------------------------- */

void pod_builder_start_affinity(struct pod_builder *b, struct text excluded)
{
    b->pod->selection.needs_term = b->demands.needs_term = true;
    if (excluded.data && b->exclusions_author != AUTHOR_USER && !b->selects_our_architecture)
        b->recorded = exclusions_parse(excluded);
}

void pod_builder_start_term(struct pod_builder *b)
{
    b->term.start = b->pod->selection.requirements.len;
    b->term.is_empty = b->term.is_valid = true;
    b->term.has_field = false;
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
    b->is_field = false;
    b->term.is_empty = false;
    b->requirement = (struct requirement){
        .label = label_of(key),
        .match = match_of(operator_name),
        .first_value = BUFFER_COUNT(&b->pod->selection.values, struct symbol),
    };
}

void pod_builder_start_field(struct pod_builder *b, struct text key, struct text operator_name)
{
    pod_builder_start_requirement(b, key, operator_name);
    b->requirement.label = LABEL_OTHER;
    b->is_field = b->term.has_field = true;
}

void pod_builder_add_value(struct pod_builder *b, struct text value)
{
    const struct symbol symbol = symbol_of(value);
    node_demands_add_value(&b->demands, symbol);
    if (b->requirement.label != LABEL_OTHER)
        b->requirement.value_count +=
            buffer_append(&b->pod->selection.values, &symbol, sizeof symbol);
    else if (b->requirement.match == MATCH_IN && !b->is_field)
        mention_other_value(b, b->key, value);
}

static struct text value_at(const struct pod_builder *b, size_t index)
{
    return symbol_text(requirement_value(&b->pod->selection.values, &b->requirement, index));
}

/* We add each exclusion once to a term, so a second like it is the pod's own. */
static bool claim_values(struct pod_builder *b, enum exclusion_kind kind, unsigned values,
                         bool *had)
{
    if (!values || *had || b->requirement.match != MATCH_NOT_IN ||
        !text_is(b->key, excludables[kind].label) ||
        b->requirement.value_count != (size_t)__builtin_popcount(values))
        return false;
    for (unsigned i = 0, left = values; left; i++, left &= left - 1)
        if (!text_is(value_at(b, i), excludables[kind].values[__builtin_ctz(left)]))
            return false;
    *had = true;
    b->pod->recorded.values[kind] = values;
    return true;
}

static bool claim_exclusion(struct pod_builder *b, enum exclusion_kind kind)
{
    const unsigned recorded = b->recorded.values[kind], stored = b->stored_exclusions.values[kind];
    return claim_values(b, kind, recorded, &b->term.had_exclusion[0][kind]) ||
           (stored != recorded && claim_values(b, kind, stored, &b->term.had_exclusion[1][kind]));
}

static bool is_from_controller(const struct pod_builder *b)
{
    return b->pod->is_daemon_set_pod && b->options->read_as == OSFILTER_AS_UNBOUND;
}

void pod_builder_end_requirement(struct pod_builder *b)
{
    struct selection *selection = &b->pod->selection;
    const bool is_ours =
        claim_exclusion(b, EXCLUDED_ARCHITECTURES) || claim_exclusion(b, EXCLUDED_BUILDS);
    node_demands_require(&b->demands,
                         is_ours || (b->is_field && is_from_controller(b)) ? ON_NOTHING
                         : b->is_field                                     ? ON_FIELD
                                                                           : ON_LABEL,
                         b->key, b->requirement.match);
    if (b->requirement.label == LABEL_OTHER) {
        if (!b->is_field)
            mention_other_label(b, b->key);
        return;
    }

    /* Our own requirement binds like any other, but says nothing of what the author meant. */
    if (is_ours && b->exclusions_author == AUTHOR_OSFILTER)
        return;
    mention_labels(selection, is_ours ? 0 : 1U << b->requirement.label);
    b->term.is_valid &= requirement_validate(&selection->values, &b->requirement);
    selection->required_labels |= 1U << b->requirement.label;
    buffer_append(&selection->requirements, &b->requirement, sizeof b->requirement);
}

void pod_builder_end_term(struct pod_builder *b)
{
    struct selection *selection = &b->pod->selection;
    node_demands_end_term(&b->demands);
    if (b->term.has_field && !is_from_controller(b))
        mention_other_label(b, text_of("metadata.name"));

    struct buffer *requirements = &selection->requirements;
    size_t count = BUFFER_COUNT(requirements, struct requirement);
    if (b->term.is_empty || !b->term.is_valid)
        requirements->len = b->term.start;
    else if (requirements->len > b->term.start)
        BUFFER_ITEMS(requirements, struct requirement)[count - 1].ends_term = true;
    else /* It asks nothing of the platform, and the scheduler has checked the rest. */
        selection->needs_term = false;
}
