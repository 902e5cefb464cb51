/* The rules. Users' manifests store their names, in the annotation osfilter/ignore. */
#ifndef CLI_INVENTORY_RULES_H
#define CLI_INVENTORY_RULES_H

#include "common/text.h"

#define IGNORE_ANNOTATION "osfilter/ignore"

enum rule {
    RULE_NOT_SCHEDULED,
    RULE_CONFLICT,
    RULE_INVALID,
    RULE_UNPINNED,
    RULE_DEPRECATED_LABEL,
    RULE_UNKNOWN_VALUE,
    RULE_IMAGE_CONFLICT,
    RULE_IMAGE_NOT_SCHEDULED,
    RULE_NO_PLATFORM,
    RULE_IMAGE_DOUBTFUL,
    RULE_COUNT,
    NO_RULE = RULE_COUNT, /* a note */
};

struct rule_entry {
    const char *name;
    bool is_error;
    const char *summary;
    const char *cause;
    const char *remedy;
};

extern const struct rule_entry rules[RULE_COUNT];

/* NO_RULE if there is none of that name. */
enum rule rule_named(struct text name);

/* Takes the next name off a list such as "os-unpinned, deprecated-label". False at its end. */
bool next_rule_name(struct text *list, struct text *name);

static inline const char *severity_name(bool is_error)
{
    return is_error ? "error" : "warning";
}

#endif
