#include "cli/inventory/kept_assessments.h"

/* Only the latest are searched, or workloads that all differ would take quadratic time. */
enum {
    MOST_COMPARED = 64
};

static bool texts_equal(osfilter_text a, osfilter_text b)
{
    return text_equal(text_from(a), text_from(b));
}

static bool requirements_equal(const osfilter_requirement *a, const osfilter_requirement *b)
{
    bool is_equal = texts_equal(a->key, b->key) &&
                    texts_equal(a->operator_name, b->operator_name) &&
                    a->value_count == b->value_count;
    for (size_t i = 0; is_equal && i < a->value_count; i++)
        is_equal = texts_equal(a->values[i], b->values[i]);
    return is_equal;
}

static bool cautions_equal(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool remedies_equal(const osfilter_remedy *a, const osfilter_remedy *b)
{
    bool is_equal = a->platforms == b->platforms && a->choices == b->choices &&
                    a->lifts_pin == b->lifts_pin && cautions_equal(a->caution, b->caution) &&
                    a->selector_count == b->selector_count &&
                    a->requirement_count == b->requirement_count;
    for (size_t i = 0; is_equal && i < a->selector_count; i++)
        is_equal = texts_equal(a->selector[i].key, b->selector[i].key) &&
                   texts_equal(a->selector[i].value, b->selector[i].value);
    for (size_t i = 0; is_equal && i < a->requirement_count; i++)
        is_equal = requirements_equal(&a->requirements[i], &b->requirements[i]);
    return is_equal;
}

static bool findings_are_alike(const osfilter_finding *a, const osfilter_finding *b)
{
    return a->rule == b->rule && a->is_error == b->is_error && a->is_silenced == b->is_silenced &&
           a->platforms == b->platforms && a->image_count == b->image_count &&
           memcmp(a->images, b->images, a->image_count * sizeof *a->images) == 0 &&
           !a->remedy == !b->remedy;
}

static bool lists_equal(const struct plugin *lib, const osfilter_platforms *a,
                        const osfilter_platforms *b)
{
    for (size_t i = 0;; i++) {
        const char *one = lib->platforms_name(a, i, NULL), *other = lib->platforms_name(b, i, NULL);
        if (!one || !other || strcmp(one, other) != 0)
            return one == other;
    }
}

/* But for the words that explain them, which the inventory does not read. */
static bool are_alike(const struct plugin *lib, const osfilter_assessment *a,
                      const osfilter_assessment *b)
{
    bool is_alike = a->schedulable == b->schedulable && a->admitted == b->admitted &&
                    a->fitting == b->fitting && a->doubtful == b->doubtful &&
                    a->guessed == b->guessed && a->left_alone == b->left_alone &&
                    a->has_skip_label == b->has_skip_label && a->finding_count == b->finding_count;
    for (size_t i = 0; is_alike && i < a->finding_count; i++)
        is_alike = findings_are_alike(a->findings[i], b->findings[i]);
    return is_alike && remedies_equal(a->remedy, b->remedy) && remedies_equal(a->fix, b->fix) &&
           remedies_equal(a->pin, b->pin) && lists_equal(lib, a->platforms, b->platforms);
}

const osfilter_assessment *assessments_keep(struct buffer *kept, const struct plugin *lib,
                                            osfilter_assessment *assessment)
{
    osfilter_assessment **all = BUFFER_ITEMS(kept, osfilter_assessment *), *alike = NULL;
    const size_t count = BUFFER_COUNT(kept, void *);
    for (size_t i = 1; !alike && i <= count && i <= MOST_COMPARED; i++)
        alike = are_alike(lib, all[count - i], assessment) ? all[count - i] : NULL;
    if (!alike && buffer_append(kept, &assessment, sizeof(void *)))
        return assessment;
    lib->assessment_free(assessment);
    return alike;
}

void assessments_free(struct buffer *kept, const struct plugin *lib)
{
    for (size_t i = 0; i < BUFFER_COUNT(kept, void *); i++)
        lib->assessment_free(BUFFER_ITEMS(kept, osfilter_assessment *)[i]);
    buffer_free(kept);
}
