#include "lib/rule/schedulable.h"

/* The requirements of one term; none where there is no affinity. */
struct term {
    const struct selection *selection;
    size_t start;
    size_t count;
};

static const struct requirement *requirement_at(struct term term, size_t index)
{
    return &BUFFER_ITEMS(&term.selection->requirements, struct requirement)[term.start + index];
}

static bool allows(struct term term, unsigned labels, const struct symbol *value)
{
    for (unsigned label = 0; label < LABEL_COUNT; label++)
        if (labels & term.selection->selected_labels & 1U << label &&
            !symbol_equal(&term.selection->selector[label], value))
            return false;
    for (size_t i = 0; i < term.count; i++)
        if (labels & 1U << requirement_at(term, i)->label &&
            !requirement_holds(&term.selection->values, requirement_at(term, i), value))
            return false;
    return true;
}

/* Only a value that the pod names can meet a selector or an In. Failing those, one that it cannot
 * have named is as good as any other. */
static bool allows_some_value(struct term term, unsigned labels)
{
    /* Bounds the work for an absurd list, which then counts as met. */
    enum {
        MOST_TRIES = 64
    };

    for (unsigned label = 0; label < LABEL_COUNT; label++)
        if (labels & term.selection->selected_labels & 1U << label)
            return allows(term, labels, &term.selection->selector[label]);

    for (size_t i = 0; i < term.count; i++) {
        const struct requirement *list = requirement_at(term, i);
        if (list->match != MATCH_IN || !(labels & 1U << list->label))
            continue;
        for (size_t j = 0; j < list->value_count; j++)
            if (j == MOST_TRIES ||
                allows(term, labels, requirement_value(&term.selection->values, list, j)))
                return true;
        return false;
    }

    const struct symbol unnamed = symbol_of(text_of("*"));
    return allows(term, labels, &unnamed);
}

static bool allows_system(struct term term, osfilter_systems system, const struct symbol *build)
{
    const struct symbol os = symbol_of(system_text(system));
    const struct symbol absent = { 0 };
    if (system == OSFILTER_LINUX)
        build = &absent;
    return allows(term, OS_LABELS, &os) &&
           (build ? allows(term, BUILD_LABELS, build) : allows_some_value(term, BUILD_LABELS));
}

/* Moves from a zeroed term to the first, and from each to the next. */
static bool next_term(const struct selection *selection, struct term *term)
{
    bool is_first = !term->selection;
    size_t start = term->start + term->count;
    *term = (struct term){ selection, start, 0 };
    if (!selection->needs_term)
        return is_first;
    while (start + term->count < BUFFER_COUNT(&selection->requirements, struct requirement))
        if (requirement_at(*term, term->count++)->ends_term)
            return true;
    return false;
}

bool is_schedulable(const struct selection *selection, osfilter_systems system)
{
    for (struct term term = { 0 }; next_term(selection, &term);)
        if (allows_system(term, system, NULL) && allows_some_value(term, ARCH_LABELS))
            return true;
    return false;
}

static architecture_set allowed_architectures(struct term term)
{
    unsigned labels = term.selection->selected_labels;
    for (size_t i = 0; i < term.count; i++)
        labels |= 1U << requirement_at(term, i)->label;
    if (!(labels & ARCH_LABELS))
        return KNOWN_ARCHITECTURES;

    architecture_set allowed = 0;
    for (unsigned i = 0; i < ARCHITECTURE_COUNT; i++) {
        const struct symbol name = symbol_of(text_of(architecture_names[i]));
        allowed |= (architecture_set)(allows(term, ARCH_LABELS, &name) << i);
    }
    return allowed || !allows_some_value(term, ARCH_LABELS) ? allowed : UNKNOWN_ARCHITECTURE;
}

architecture_set schedulable_architectures(const struct selection *selection,
                                           osfilter_systems system, const struct symbol *build)
{
    architecture_set all = 0;
    for (struct term term = { 0 }; next_term(selection, &term);)
        if (allows_system(term, system, build))
            all |= allowed_architectures(term);
    return all;
}
