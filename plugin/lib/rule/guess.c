#include "lib/rule/guess.h"

struct clues {
    bool has_host_process;
    bool hints_at_windows;
};

static void read_text(struct source *source, struct span string, struct clues *clues)
{
    static const char *const windows_words[] = {
        "windows", "nanoserver", "servercore", "ltsc", "powershell", ".exe",
    };

    struct text text = span_string(source, string);
    for (size_t i = 0; i < COUNT_OF(windows_words); i++)
        clues->hints_at_windows |= text_contains_any_case(text, windows_words[i]);
}

static void read_each(struct source *source, struct span list, struct clues *clues,
                      void (*read)(struct source *, struct span, struct clues *))
{
    struct scanner s;
    struct span element;
    for (span_elements(&s, source, list); span_next_element(&s, &element);)
        read(source, element, clues);
}

static void read_security_context(struct source *source, struct span context, struct clues *clues)
{
    struct span options = span_member(source, context, "windowsOptions");
    clues->hints_at_windows |= options.data != NULL;
    clues->has_host_process |= span_is_true(source, span_member(source, options, "hostProcess"));
}

static void read_container(struct source *source, struct span container, struct clues *clues)
{
    struct span image, command, context;
    span_pick(
        source, container,
        (struct pick[]){
            { "image", &image }, { "command", &command }, { "securityContext", &context }, { 0 } });
    read_text(source, image, clues);
    read_each(source, command, clues, read_text);
    read_security_context(source, context, clues);
}

static void read_toleration(struct source *source, struct span toleration, struct clues *clues)
{
    read_text(source, span_member(source, toleration, "key"), clues);
    read_text(source, span_member(source, toleration, "value"), clues);
}

static void read_expression(struct source *source, struct span expression, struct clues *clues)
{
    read_text(source, span_member(source, expression, "key"), clues);
    read_each(source, span_member(source, expression, "values"), clues, read_text);
}

static void read_preferred_term(struct source *source, struct span term, struct clues *clues)
{
    struct span preference = span_member(source, term, "preference");
    read_each(source, span_member(source, preference, "matchExpressions"), clues, read_expression);
    read_each(source, span_member(source, preference, "matchFields"), clues, read_expression);
}

static struct clues find_clues(struct source *source, const struct pod_spec *spec)
{
    struct span preferred = span_member(source, span_member(source, spec->affinity, "nodeAffinity"),
                                        "preferredDuringSchedulingIgnoredDuringExecution");
    struct clues clues = { 0 };
    read_security_context(source, spec->security_context, &clues);
    read_each(source, spec->containers, &clues, read_container);
    read_each(source, spec->init_containers, &clues, read_container);
    read_each(source, spec->tolerations, &clues, read_toleration);
    read_each(source, preferred, &clues, read_preferred_term);
    return clues;
}

static bool any_has(struct source *source, struct span list, const char *key, const char *value)
{
    struct scanner s;
    struct span element;
    for (span_elements(&s, source, list); span_next_element(&s, &element);)
        if (text_is(span_member_string(source, element, key), value))
            return true;
    return false;
}

bool tolerates_virtual_nodes(struct source *source, struct span tolerations)
{
    return any_has(source, tolerations, "key", "virtual-kubelet.io/provider");
}

struct guess guess_os(struct source *source, const struct pod_fields *fields,
                      struct guess_facts facts, osfilter_systems default_os)
{
    const struct pod_spec *spec = &fields->spec;
    if (!default_os)
        return (struct guess){ 0, "no-default" };
    const struct clues clues = find_clues(source, spec);

    if (facts.states_os)
        return (struct guess){ 0, "os-stated" };
    if (span_string(source, spec->node_name).len > 0)
        return (struct guess){ 0, "node-name" };
    if (any_has(source, fields->metadata.owner_references, "kind", "DaemonSet"))
        return (struct guess){ 0, "daemon-pod" };

    if (clues.has_host_process)
        return (struct guess){ OSFILTER_WINDOWS, "host-process" };
    if (facts.has_linux_field)
        return (struct guess){ OSFILTER_LINUX, "linux-field" };

    if (span_string(source, spec->runtime_class_name).len > 0)
        return (struct guess){ 0, "runtime-class" };
    if (tolerates_virtual_nodes(source, spec->tolerations))
        return (struct guess){ 0, "virtual-node" };
    if (facts.selects_pool)
        return (struct guess){ 0, "other-selector" };
    if (default_os == OSFILTER_LINUX && clues.hints_at_windows)
        return (struct guess){ 0, "windows-hint" };

    return (struct guess){ default_os, "default-os" };
}
