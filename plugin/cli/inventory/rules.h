/* The rules: the library's, and then those about how a manifest is written. Users' manifests store
 * their names, in the annotation osfilter/ignore. */
#ifndef CLI_INVENTORY_RULES_H
#define CLI_INVENTORY_RULES_H

#include "cli/render/recipe.h"
#include "cli/util/loader.h"

extern const osfilter_rule os_invalid, deprecated_label, unknown_label_value, not_rendered;

#define NO_RULE NULL /* a note */

/* NULL past the last. */
const osfilter_rule *rule_at(const struct plugin *lib, size_t index);

/* A bit for each index. */
typedef uint64_t rule_set;

enum {
    MOST_RULES = 8 * sizeof(rule_set)
};

/* Empty if there is none of that name. */
rule_set rule_named(const struct plugin *lib, struct text name);

/* Takes the next name off a list such as "os-unpinned, deprecated-label". False at its end. */
bool next_rule_name(struct text *list, struct text *name);

static inline const char *severity_name(bool is_error)
{
    return is_error ? "error" : "warning";
}

#endif
