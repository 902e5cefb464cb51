#include "cli/edit/selector.h"

#include "common/labels.h"

const char *const selector_keys[SELECTOR_KEYS] = { OS_LABEL, ARCH_LABEL, BUILD_LABEL };

struct selector selector_of(const osfilter_remedy *remedy)
{
    static const char *const blanks[SELECTOR_KEYS] = { "<linux or windows>", "<architecture>",
                                                       "<build>" };

    struct selector selector = { .lifts_pin = remedy->lifts_pin };
    for (size_t i = 0; i < remedy->selector_count; i++) {
        const osfilter_label *label = &remedy->selector[i];
        for (size_t key = 0; key < SELECTOR_KEYS; key++)
            if (text_is(text_from(label->key), selector_keys[key]))
                selector.values[key] =
                    label->value.len > 0 ? text_from(label->value) : text_of(blanks[key]);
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

bool selectors_equal(struct selector a, struct selector b)
{
    bool is_equal = a.lifts_pin == b.lifts_pin;
    for (size_t key = 0; key < SELECTOR_KEYS; key++)
        is_equal &= text_equal(a.values[key], b.values[key]);
    return is_equal;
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
