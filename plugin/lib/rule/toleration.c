#include "lib/rule/toleration.h"

#include "common/labels.h"

/* As Toleration.ToleratesTaint. Gt and Lt are behind a feature gate, so they tolerate nothing. */
bool tolerates(const struct toleration *toleration, struct text key, struct text value,
               struct text effect)
{
    if (toleration->effect.len > 0 && !text_equal(toleration->effect, effect))
        return false;
    if (toleration->key.len > 0 && !text_equal(toleration->key, key))
        return false;
    if (toleration->operator_name.len == 0 || text_is(toleration->operator_name, "Equal"))
        return text_equal(toleration->value, value);
    return text_is(toleration->operator_name, "Exists");
}

struct toleration toleration_of_first(architecture_set architectures)
{
    return (struct toleration){ text_of(ARCH_LABEL), text_of("Equal"),
                                text_of(architecture_names[__builtin_ctz(architectures)]),
                                text_of("NoSchedule") };
}

architecture_set architecture_if_written_as_ours(const struct toleration *toleration)
{
    if (!text_is(toleration->key, ARCH_LABEL) || !text_is(toleration->operator_name, "Equal") ||
        !text_is(toleration->effect, "NoSchedule"))
        return 0;
    return architecture_named(toleration->value) & KNOWN_ARCHITECTURES;
}

architecture_set architectures_tolerated_by(const struct toleration *toleration)
{
    architecture_set tolerated = 0;
    for (unsigned i = 0; i < ARCHITECTURE_COUNT; i++) {
        const struct toleration taint = toleration_of_first((architecture_set)(1U << i));
        tolerated |=
            (architecture_set)(tolerates(toleration, taint.key, taint.value, taint.effect) << i);
    }
    return tolerated;
}
