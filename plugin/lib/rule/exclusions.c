#include "lib/rule/exclusions.h"

#include "common/labels.h"
#include "lib/rule/architecture.h"
#include "lib/rule/windows_version.h"

const struct excludable excludables[EXCLUSION_KINDS] = {
    [EXCLUDED_ARCHITECTURES] = { ARCH_LABEL, architecture_names, ARCHITECTURE_COUNT },
    [EXCLUDED_BUILDS] = { BUILD_LABEL, server_build_names, SERVER_BUILD_COUNT },
};

_Static_assert(sizeof ARCH_LABEL + ARCHITECTURE_COUNT * sizeof "mips64le" + sizeof BUILD_LABEL +
                       SERVER_BUILD_COUNT * sizeof "10.0.26100" <
                   EXCLUSIONS_TEXT_SIZE,
               "all of them must fit");

struct text exclusions_format(struct exclusions e, char out[EXCLUSIONS_TEXT_SIZE])
{
    char *end = stpcpy(out, "");
    for (size_t kind = 0; kind < EXCLUSION_KINDS; kind++) {
        if (e.values[kind])
            end = stpcpy(stpcpy(end, end > out ? ";" : ""), excludables[kind].label);
        for (unsigned left = e.values[kind]; left; left &= left - 1) {
            *end++ = left == e.values[kind] ? '=' : ',';
            end = stpcpy(end, excludables[kind].values[__builtin_ctz(left)]);
        }
    }
    return (struct text){ end > out ? out : NULL, (size_t)(end - out) };
}

static void add_value(struct exclusions *e, struct text value)
{
    for (size_t kind = 0; kind < EXCLUSION_KINDS; kind++)
        for (unsigned i = 0; i < excludables[kind].value_count; i++)
            if (text_is(value, excludables[kind].values[i]))
                e->values[kind] |= 1U << i;
}

struct exclusions exclusions_parse(struct text text)
{
    /* No two kinds share a value, so the words say it all, and writing them again checks the rest. */
    struct exclusions e = { 0 };
    for (size_t start = 0, end = 0; start < text.len; start = ++end) {
        while (end < text.len && !strchr("=,;", text.data[end]))
            end++;
        add_value(&e, (struct text){ text.data + start, end - start });
    }
    char written[EXCLUSIONS_TEXT_SIZE];
    return text_equal(exclusions_format(e, written), text) ? e : (struct exclusions){ 0 };
}
