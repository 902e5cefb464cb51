#include "lib/rule/pod.h"

#include <stdlib.h>

#include "lib/arguments.h"

/* As IsPodLevelResourcesSet: the name counts, whatever the quantity. */
static bool names_pod_level_resource(struct source *source, struct span quantities)
{
    struct scanner s;
    struct text name;
    struct span quantity;
    for (span_members(&s, source, quantities); span_next_member(&s, &name, &quantity);)
        if (text_is(name, "cpu") || text_is(name, "memory") || text_starts_with(name, "hugepages-"))
            return true;
    return false;
}

static bool has_pod_resources(struct source *source, struct span resources)
{
    struct span requests, limits;
    span_pick(source, resources,
              (struct pick[]){ { "requests", &requests }, { "limits", &limits }, { 0 } });
    bool has_requests = names_pod_level_resource(source, requests);
    bool has_limits = names_pod_level_resource(source, limits);
    return has_requests || has_limits;
}

void pod_digest(osfilter_pod *pod, struct source *source, const struct pod_fields *fields,
                const osfilter_options *options)
{
    const struct pod_spec *spec = &fields->spec;
    pod->os_label = symbol_of(span_member_string(source, fields->metadata.labels, OS_LABEL));
    pod->os_name = symbol_of(span_member_string(source, spec->os, "name"));
    pod->has_sysctls =
        span_has_elements(source, span_member(source, spec->security_context, "sysctls"));
    pod->has_pod_resources = has_pod_resources(source, spec->resources);
    selection_read(&pod->selection, source, fields, options);

    const struct guess_facts facts = {
        .states_os = symbol_is_set(&pod->os_label) || spec->os.data || pod->selection.names_os,
        .has_linux_field = pod->has_sysctls || pod->has_pod_resources,
        .selects_pool = pod->selection.names_pool,
    };
    pod->guess = guess_os(source, fields, facts, options->default_os);
}

void pod_release(osfilter_pod *pod)
{
    selection_release(&pod->selection);
}

/* Copies the pod to the heap, with its strings behind it. The copy takes over its buffers. */
static osfilter_pod *detach(const osfilter_pod *pod)
{
    struct symbol *values = BUFFER_ITEMS(&pod->selection.values, struct symbol);
    size_t value_count = BUFFER_COUNT(&pod->selection.values, struct symbol);
    osfilter_pod *copy = malloc(
        sizeof *copy + symbols_size(&pod->os_label, 1) + symbols_size(&pod->os_name, 1) +
        symbols_size(pod->selection.selector, LABEL_COUNT) + symbols_size(values, value_count));
    if (!copy)
        return NULL;

    *copy = *pod;
    char *room = (char *)(copy + 1);
    room = symbols_move(&copy->os_label, 1, room);
    room = symbols_move(&copy->os_name, 1, room);
    room = symbols_move(copy->selection.selector, LABEL_COUNT, room);
    symbols_move(values, value_count, room);
    return copy;
}

osfilter_status osfilter_pod_parse(const char *json, size_t len, const osfilter_options *options,
                                   osfilter_pod **out, osfilter_error *error)
{
    if (!out)
        return refuse_null(error, "out");
    *out = NULL;
    if (!json)
        return refuse_null(error, "json");
    osfilter_options settings;
    osfilter_status status = options_read(&settings, options, error);
    if (status != OSFILTER_OK)
        return status;

    struct source source;
    struct scanner s;
    struct pod_fields fields;
    source_open(&source, json, len);
    scan_start(&s, &source);
    pod_fields_read(&fields, &s);
    scan_finish(&s);

    osfilter_pod pod;
    pod_digest(&pod, &source, &fields, &settings);
    if (source_ok(&source))
        *out = detach(&pod);
    if (!*out) {
        source_fail_memory(&source);
        pod_release(&pod);
    }
    return source_close(&source, error);
}

void osfilter_pod_free(osfilter_pod *pod)
{
    if (pod)
        pod_release(pod);
    free(pod);
}
