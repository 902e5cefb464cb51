#include "lib/rule/architecture.h"

/* Most differ in the first letter, which spares measuring the name. */
static bool is_named(struct text text, const char *name)
{
    return text.len > 0 && text.data[0] == name[0] && text_is(text, name);
}

architecture_set architecture_named(struct text name)
{
    unsigned i = 0;
    while (i < ARCHITECTURE_COUNT && !is_named(name, architecture_names[i]))
        i++;
    return (architecture_set)(1U << i);
}

architecture_set architectures_native_to(struct text name)
{
    /* containerd's other spellings. */
    static const struct {
        const char *image;
        const char *node;
    } spellings[] = {
        { "x86_64", "amd64" }, { "x86-64", "amd64" }, { "aarch64", "arm64" },
        { "i386", "386" },     { "armhf", "arm" },    { "armel", "arm" },
    };

    if (name.len == 0 || text_is(name, "unknown"))
        return ALL_ARCHITECTURES;
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (is_named(name, spellings[i].image))
            name = text_of(spellings[i].node);
    return architecture_named(name) | UNKNOWN_ARCHITECTURE;
}

static bool has(architecture_set set, const char *name)
{
    return set & architecture_named(text_of(name));
}

architecture_set architectures_running(struct text name)
{
    const architecture_set native = architectures_native_to(name);
    return native | (has(native, "386") ? architecture_named(text_of("amd64")) : 0) |
           (has(native, "arm") ? architecture_named(text_of("arm64")) : 0);
}

/* Some builders leave another architecture's variant in, as in amd64/v8, which asks for nothing. */
bool is_for_later_processor(struct text name, struct text variant)
{
    const architecture_set native = architectures_native_to(name);
    if (native == ALL_ARCHITECTURES)
        return false;
    if (text_starts_with(variant, "v"))
        variant = (struct text){ variant.data + 1, variant.len - 1 };
    if (has(native, "amd64"))
        return text_is(variant, "2") || text_is(variant, "3") || text_is(variant, "4");
    return has(native, "arm64") && (text_starts_with(variant, "9") ||
                                    (text_starts_with(variant, "8.") && !text_is(variant, "8.0")));
}
