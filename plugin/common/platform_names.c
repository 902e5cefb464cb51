#include "common/platform_names.h"

#define ARCHITECTURE_NAME(name, ...) name,
#define BUILD_NAME(build, ...) "10.0." #build,
#define OTHER_NAMES(first, ...) { __VA_ARGS__ },

const char *const architecture_names[] = { ARCHITECTURES(ARCHITECTURE_NAME) };
const char *const server_build_names[] = { SERVER_BUILDS(BUILD_NAME) };

/* Each row ends with a NULL. */
static const char *const spellings[][8] = { ARCHITECTURES(OTHER_NAMES) };
static const char *const release_words[][4] = { SERVER_BUILDS(OTHER_NAMES) };

_Static_assert(COUNT_OF(spellings) == ARCHITECTURE_COUNT &&
                   COUNT_OF(release_words) == SERVER_BUILD_COUNT,
               "the counts are those of the lists");

struct text architecture_meant(struct text value)
{
    for (size_t i = 0; i < ARCHITECTURE_COUNT; i++) {
        bool is_meant = text_equal_any_case(value, text_of(architecture_names[i]));
        for (const char *const *spelling = spellings[i]; *spelling; spelling++)
            is_meant |= text_equal_any_case(value, text_of(*spelling));
        if (is_meant)
            return text_of(architecture_names[i]);
    }
    return (struct text){ 0 };
}

/* The length of a leading "10.0.20348", or 0. */
static size_t build_length(struct text value)
{
    size_t len = strlen("10.0.");
    if (!text_starts_with(value, "10.0."))
        return 0;
    while (len < value.len && ascii_is_digit(value.data[len]))
        len++;
    return len == strlen("10.0.20348") ? len : 0;
}

bool is_windows_build(struct text value)
{
    return value.len > 0 && build_length(value) == value.len;
}

struct text build_meant(struct text value)
{
    if (build_length(value) > 0)
        return (struct text){ value.data, build_length(value) };
    for (size_t i = 0; i < SERVER_BUILD_COUNT; i++)
        if (text_contains_any_case(value, release_words[i][0]) ||
            text_contains_any_case(value, server_build_names[i] + strlen("10.0.")))
            return text_of(server_build_names[i]);
    return build_in_tag(value);
}

struct text build_in_tag(struct text tag)
{
    for (size_t i = 0; i < SERVER_BUILD_COUNT; i++)
        for (const char *const *word = &release_words[i][1]; *word; word++)
            if (text_contains_any_case(tag, *word))
                return text_of(server_build_names[i]);
    return (struct text){ 0 };
}
