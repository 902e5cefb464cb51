#include "cli/check/rules.h"

const struct rule_entry rules[RULE_COUNT] = {
    [RULE_NOT_SCHEDULED] = { "os-not-scheduled", true,
                             "The pod can be scheduled on an OS whose kubelet refuses it" },
    [RULE_CONFLICT] = { "os-conflict", true, "The pod runs on no OS" },
    [RULE_INVALID] = { "os-invalid", true, "The API server refuses the pod for its spec.os" },
    [RULE_UNPINNED] = { "os-unpinned", false, "Nothing says which OS the pod is meant for" },
    [RULE_DEPRECATED_LABEL] = { "deprecated-label", false,
                                "The pod selects on a deprecated node label" },
};

enum rule rule_named(struct text name)
{
    enum rule rule = 0;
    while (rule < RULE_COUNT && !text_is(name, rules[rule].name))
        rule++;
    return rule;
}

static bool is_separator(char c)
{
    return c == ',' || c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

bool next_rule_name(struct text *list, struct text *name)
{
    for (; list->len > 0 && is_separator(list->data[0]); list->len--)
        list->data++;
    *name = (struct text){ list->data, 0 };
    for (; list->len > 0 && !is_separator(list->data[0]); list->len--, name->len++)
        list->data++;
    return name->len > 0;
}
