#include "cli/edit/selector.h"

#include "common/labels.h"

const char *const selector_keys[SELECTOR_KEYS] = { OS_LABEL, ARCH_LABEL, BUILD_LABEL };

struct selector selector_of(const char *os, const char *architecture)
{
    const struct text absent = { 0 };
    return (struct selector){ { os ? text_of(os) : absent,
                                architecture ? text_of(architecture) : absent } };
}

struct selector selector_for_platform(const char *name)
{
    struct selector selector = { 0 };
    for (size_t key = 0; key < SELECTOR_KEYS && *name; key++) {
        selector.values[key] = (struct text){ name, strcspn(name, "/:") };
        name += selector.values[key].len + (name[selector.values[key].len] != '\0');
    }
    return selector;
}

unsigned selector_key_set(struct selector selector)
{
    unsigned keys = 0;
    for (unsigned key = 0; key < SELECTOR_KEYS; key++)
        keys |= selector.values[key].data ? 1U << key : 0;
    return keys;
}

void put_label_value(struct buffer *out, struct text value)
{
    buffer_printf(out, "%s%.*s%s", yaml_quote_for(value), TEXT_ARGS(value), yaml_quote_for(value));
}

void put_selector(struct buffer *out, struct selector selector, const char *quote)
{
    const char *lead = "";
    for (size_t key = 0; key < SELECTOR_KEYS; key++) {
        if (!selector.values[key].data)
            continue;
        buffer_printf(out, "%s%s%s: %.*s%s", lead, quote, selector_keys[key],
                      TEXT_ARGS(selector.values[key]), quote);
        lead = " and ";
    }
}
