#include "cli/inventory/rules.h"

const osfilter_rule os_invalid = {
    "os-invalid",
    "The API server refuses the pod for its spec.os",
    "spec.os.name is neither linux nor windows, or the pod has a field that is forbidden for that "
    "OS.",
    "Correct the name, or remove the field.",
    .is_error = true,
};

const osfilter_rule deprecated_label = {
    "deprecated-label",
    "The pod selects on a deprecated node label",
    "Its selector or node affinity has a beta label, which nodes may stop carrying.",
    "Use the replacement that the message names.",
};

const osfilter_rule unknown_label_value = {
    "unknown-label-value",
    "The pod selects on a value that no node has",
    "Kubelets label a node with Go's name for its architecture, and with a Windows build such as "
    "10.0.20348.",
    "Use the value that the message names.",
};

const osfilter_rule not_rendered = {
    "not-rendered",
    "A kustomization, a chart, or what deploys one was not judged",
    "Rendering it needs a download, a plugin, values, or a program that is not on the PATH.",
    "Pipe what the command in the message renders into osfilter check, and silence this rule.",
    .is_error = true,
};

const osfilter_rule *rule_at(const struct plugin *lib, size_t index)
{
    static const osfilter_rule *const own[] = { &os_invalid, &deprecated_label,
                                                &unknown_label_value, &not_rendered };

    size_t count = 0;
    while (count <= index && lib->rule_at(count))
        count++;
    return index < count                   ? lib->rule_at(index)
           : index - count < COUNT_OF(own) ? own[index - count]
                                           : NULL;
}

rule_set rule_named(const struct plugin *lib, struct text name)
{
    const osfilter_rule *rule;
    for (size_t i = 0; i < MOST_RULES && (rule = rule_at(lib, i)); i++)
        if (text_is(name, rule->name))
            return (rule_set)1 << i;
    return 0;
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
