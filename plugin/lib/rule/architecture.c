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

architecture_set architectures_running(struct text name)
{
    /* containerd's other spellings, and the 64-bit nodes that also run 32-bit images. */
    static const struct {
        const char *image;
        const char *node;
    } also[] = {
        { "x86_64", "amd64" }, { "x86-64", "amd64" }, { "aarch64", "arm64" }, { "386", "amd64" },
        { "i386", "386" },     { "i386", "amd64" },   { "arm", "arm64" },     { "armhf", "arm" },
        { "armhf", "arm64" },  { "armel", "arm" },    { "armel", "arm64" },
    };

    if (name.len == 0 || text_is(name, "unknown"))
        return ALL_ARCHITECTURES;
    architecture_set nodes = architecture_named(name) | UNKNOWN_ARCHITECTURE;
    for (size_t i = 0; i < COUNT_OF(also); i++)
        if (is_named(name, also[i].image))
            nodes |= architecture_named(text_of(also[i].node));
    return nodes;
}
