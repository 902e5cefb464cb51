#include "lib/rule/schedulable.h"

/* The requirements of one term; none where there is no affinity. */
struct term {
    const struct selection *selection;
    const struct requirement *requirements;
    size_t count;
};

/* Sets of labels that always have the same value. */
enum {
    OS_LABELS = 1U << LABEL_OS | 1U << LABEL_BETA_OS,
    ARCH_LABELS = 1U << LABEL_ARCH | 1U << LABEL_BETA_ARCH,
    BUILD_LABELS = 1U << LABEL_BUILD,
};

static bool allows(struct term term, unsigned labels, const struct symbol *value)
{
    for (unsigned label = 0; label < LABEL_COUNT; label++)
        if (labels & term.selection->selected_labels & 1U << label &&
            !symbol_equal(&term.selection->selector[label], value))
            return false;
    for (size_t i = 0; i < term.count; i++)
        if (labels & 1U << term.requirements[i].label &&
            !requirement_holds(term.selection, &term.requirements[i], value))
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

    const struct symbol *values = BUFFER_ITEMS(&term.selection->values, struct symbol);
    for (size_t i = 0; i < term.count; i++) {
        const struct requirement *list = &term.requirements[i];
        if (list->match != MATCH_IN || !(labels & 1U << list->label))
            continue;
        for (size_t j = 0; j < list->value_count; j++)
            if (j == MOST_TRIES || allows(term, labels, &values[list->first_value + j]))
                return true;
        return false;
    }

    const struct symbol unnamed = symbol_of(text_of("*"));
    return allows(term, labels, &unnamed);
}

static bool can_be_met(struct term term, osfilter_systems system)
{
    const struct symbol os = symbol_of(text_of(system_name(system)));
    const struct symbol absent = { 0 };
    return allows(term, OS_LABELS, &os) && allows_some_value(term, ARCH_LABELS) &&
           (system == OSFILTER_WINDOWS ? allows_some_value(term, BUILD_LABELS)
                                       : allows(term, BUILD_LABELS, &absent));
}

bool is_schedulable(const struct selection *selection, osfilter_systems system)
{
    if (!selection->needs_term)
        return can_be_met((struct term){ selection, NULL, 0 }, system);

    const struct requirement *all = BUFFER_ITEMS(&selection->requirements, struct requirement);
    size_t start = 0;
    for (size_t i = 0; i < BUFFER_COUNT(&selection->requirements, struct requirement); i++) {
        if (!all[i].ends_term)
            continue;
        if (can_be_met((struct term){ selection, all + start, i + 1 - start }, system))
            return true;
        start = i + 1;
    }
    return false;
}
