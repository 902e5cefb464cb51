/* A pod's nodeSelector and required node affinity, reduced to what they ask of a platform. */
#ifndef LIB_RULE_SELECTION_H
#define LIB_RULE_SELECTION_H

#include "lib/rule/platform.h"

enum match {
    MATCH_IN,
    MATCH_NOT_IN,
    MATCH_EXISTS,
    MATCH_DOES_NOT_EXIST,
    MATCH_GREATER,
    MATCH_LESS,
    MATCH_INVALID,
};

struct requirement {
    enum label label;
    enum match match;
    bool ends_term;
    size_t first_value;
    size_t value_count;
    int64_t bound;
};

/* A zeroed selection takes every platform. */
struct selection {
    unsigned selected_labels; /* a bit for each of `selector` that is set */
    unsigned own_labels;      /* those that are not from a RuntimeClass */
    struct symbol selector[LABEL_COUNT];

    /* Terms that can never match are left out, so there may be none. */
    bool needs_term;
    unsigned required_labels;   /* a bit for each that a requirement is on */
    struct buffer requirements; /* term after term */
    struct buffer values;       /* struct symbol */

    /* What it mentions, for the guess. */
    bool names_os;
    bool names_arch;
    struct symbol other_label;     /* the first that is neither a platform label nor neutral */
    struct symbol contested_label; /* one on which the pod and its RuntimeClass differ */
};

/* `values` holds a struct symbol for each. */
static inline const struct symbol *
requirement_value(const struct buffer *values, const struct requirement *requirement, size_t index)
{
    return &BUFFER_ITEMS(values, struct symbol)[requirement->first_value + index];
}

void selection_release(struct selection *selection);

/* As Go's strconv.ParseInt in base 10. */
bool parse_int64(struct text text, int64_t *number);

/* Whether Kubernetes takes its operator and values. Sets its `bound`. */
bool requirement_validate(const struct buffer *values, struct requirement *requirement);

bool is_label_key(struct text key);

bool requirement_holds(const struct buffer *values, const struct requirement *requirement,
                       const struct symbol *label);
bool affinity_matches(const struct selection *selection, const struct platform *platform);

static ALWAYS_INLINE bool selection_matches(const struct selection *selection,
                                            const struct platform *platform)
{
    for (unsigned left = selection->selected_labels; left; left &= left - 1) {
        int label = __builtin_ctz(left);
        if (!symbol_equal(&selection->selector[label], &platform->labels[label]))
            return false;
    }
    return !selection->needs_term || affinity_matches(selection, platform);
}

#endif
