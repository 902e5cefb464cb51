/* What is changed in a pod's nodeSelector. */
#ifndef CLI_EDIT_SELECTOR_H
#define CLI_EDIT_SELECTOR_H

#include "common/buffer.h"

enum selector_key {
    SELECTS_OS,
    SELECTS_ARCH,
    SELECTS_BUILD,
    SELECTOR_KEYS,
};

extern const char *const selector_keys[SELECTOR_KEYS];

/* A value is absent for a key that is not added. */
struct selector {
    struct text values[SELECTOR_KEYS];
    bool lifts_pin; /* its marked architecture goes, or gives way to the one in `values` */
};

/* It points into the remedy. A value that only the user can know is a description in <>. */
struct selector selector_of(const osfilter_remedy *remedy);

/* A bit for each key that it has. */
unsigned selector_key_set(struct selector selector);

static inline bool selector_changes_pod(struct selector selector)
{
    return selector.lifts_pin || selector_key_set(selector);
}

bool selectors_equal(struct selector a, struct selector b);

/* Less an architecture that takes the place of a pin. */
static inline struct selector new_keys_of(struct selector selector)
{
    if (selector.lifts_pin)
        selector.values[SELECTS_ARCH] = (struct text){ 0 };
    return selector;
}

/* The quote that YAML needs around a label's value, as around 386; or "". */
static inline const char *yaml_quote_for(struct text value)
{
    return ascii_is_digit(value.data[0]) && !memchr(value.data, '.', value.len) ? "\"" : "";
}

void put_label_value(struct buffer *out, struct text value);

/* As in "kubernetes.io/os: linux and kubernetes.io/arch: amd64", with `quote` around each. */
void put_selector(struct buffer *out, struct selector selector, const char *quote);

#endif
