#include "cli/inventory/label_values.h"

static const struct {
    const char *name;
    const char *aliases[5];
} architectures[] = {
    { "amd64", { "x86_64", "x86-64", "x64", "x86" } },
    { "arm64", { "aarch64", "armv8", "arm64v8" } },
    { "arm", { "armv7", "armv7l", "armhf", "arm32" } },
    { "386", { "i386", "i686" } },
    { "ppc64le", { "ppc64el" } },
    { "ppc64" },
    { "s390x" },
    { "riscv64" },
    { "loong64", { "loongarch64" } },
    { "mips64le", { "mips64el" } },
    { "wasm32-wasi" }, /* Krustlet's */
};

static const struct {
    const char *build;
    const char *year;
    const char *tags[3];
} releases[] = {
    { "10.0.17763", "2019", { "ltsc2019", "1809" } },
    { "10.0.20348", "2022", { "ltsc2022" } },
    { "10.0.26100", "2025", { "ltsc2025" } },
};

bool is_architecture(struct text value)
{
    for (size_t i = 0; i < COUNT_OF(architectures); i++)
        if (text_is(value, architectures[i].name))
            return true;
    return false;
}

struct text architecture_meant(struct text value)
{
    for (size_t i = 0; i < COUNT_OF(architectures); i++) {
        bool is_meant = text_equal_any_case(value, text_of(architectures[i].name));
        for (const char *const *alias = architectures[i].aliases; *alias; alias++)
            is_meant |= text_equal_any_case(value, text_of(*alias));
        if (is_meant)
            return text_of(architectures[i].name);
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
    for (size_t i = 0; i < COUNT_OF(releases); i++)
        if (text_contains_any_case(value, releases[i].year) ||
            text_contains_any_case(value, releases[i].build + strlen("10.0.")))
            return text_of(releases[i].build);
    return build_in_tag(value);
}

struct text build_in_tag(struct text tag)
{
    for (size_t i = 0; i < COUNT_OF(releases); i++)
        for (const char *const *word = releases[i].tags; *word; word++)
            if (text_contains_any_case(tag, *word))
                return text_of(releases[i].build);
    return (struct text){ 0 };
}
