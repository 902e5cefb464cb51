#include "cli/inventory/pod_parts.h"

const char *const container_list_names[CONTAINER_LISTS] = {
    "containers",
    "initContainers",
    "ephemeralContainers",
};

/* Finds a value within `value`, at any depth, for which `is_wanted` holds. An element has no key. */
/* NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_DEPTH */
static struct span find_within(struct source *source, struct text key, struct span value,
                               bool (*is_wanted)(struct source *, struct text key, struct span))
{
    if (is_wanted(source, key, value))
        return value;
    struct scanner s;
    struct span part, found = { 0 };
    if (value.data[0] == '{')
        for (span_members(&s, source, value); !found.data && span_next_member(&s, &key, &part);)
            found = find_within(source, key, part, is_wanted);
    else if (value.data[0] == '[')
        for (span_elements(&s, source, value); !found.data && span_next_element(&s, &part);)
            found = find_within(source, (struct text){ 0 }, part, is_wanted);
    return found;
}

static bool is_about_platform(struct text text)
{
    return text_contains_any_case(text, "linux") || text_contains_any_case(text, "windows") ||
           text_is(text, ARCH_LABEL) || text_is(text, BETA_ARCH_LABEL);
}

static bool names_platform(struct source *source, struct text key, struct span value)
{
    return is_about_platform(key) ||
           (value.data[0] == '"' && is_about_platform(span_string(source, value)));
}

void note_overridden(const struct pod_parts *pod, const char *field, struct span lost,
                     const char *last_at)
{
    if (!find_within(pod->source, (struct text){ 0 }, lost, names_platform).data)
        return;
    struct document *document = pod->object->document;
    remark(pod->inventory, NO_RULE,
           "%sspec.%s is written twice: the one near line %zu overrides the one near line %zu",
           pod->path, field, document_line(document, last_at), document_line(document, lost.data));
    pod->workload->has_ineffective_key = true;
}

static void pick_from_spec(struct pod_parts *pod, const struct pick *picks)
{
    struct scanner s;
    struct text key;
    for (span_members(&s, pod->source, pod->spec); scan_member(&s, &key);) {
        const char *at = scan_position(&s);
        struct span value = scan_span(&s);
        for (const struct pick *pick = picks; pick->key; pick++) {
            if (key.len == 0 || ascii_lower(key.data[0]) != pick->key[0])
                continue;
            if (text_is(key, pick->key)) {
                if (pick->value->data && !span_equal(*pick->value, value))
                    note_overridden(pod, pick->key, *pick->value, at);
                *pick->value = value;
            } else if (text_equal_any_case(key, text_of(pick->key))) {
                remark(pod->inventory, NO_RULE,
                       "%sspec.%.*s has no effect, as field names are case-sensitive: write %s",
                       pod->path, TEXT_ARGS(key), pick->key);
                pod->workload->has_ineffective_key = true;
            }
        }
    }
}

void pod_parts_read(struct pod_parts *pod, struct span json)
{
    struct span metadata;
    span_pick(pod->source, json,
              (struct pick[]){ { "metadata", &metadata }, { "spec", &pod->spec }, { 0 } });
    span_pick(
        pod->source, metadata,
        (struct pick[]){ { "labels", &pod->labels }, { "annotations", &pod->annotations }, { 0 } });
    pick_from_spec(pod, (struct pick[]){
                            { "os", &pod->os },
                            { "nodeSelector", &pod->node_selector },
                            { "affinity", &pod->affinity },
                            { "nodeName", &pod->node_name },
                            { "securityContext", &pod->security_context },
                            { "runtimeClassName", &pod->runtime_class_name },
                            { container_list_names[0], &pod->containers[0] },
                            { container_list_names[1], &pod->containers[1] },
                            { container_list_names[2], &pod->containers[2] },
                            { 0 },
                        });
    pod->node_affinity = span_member(pod->source, pod->affinity, "nodeAffinity");
}

static bool is_selector(struct source *source, struct text key, struct span value)
{
    (void)source;
    return text_is(key, "nodeSelector") && value.data[0] == '{';
}

static bool is_node_affinity(struct source *source, struct text key, struct span value)
{
    (void)source;
    return text_is(key, "nodeAffinity") && value.data[0] == '{';
}

static void check_stray(const struct pod_parts *pod, const char *key, const char *home,
                        bool (*is_stray)(struct source *, struct text key, struct span))
{
    const struct object *object = pod->object;
    if (pod->workload->has_ineffective_key || !span_may_hold(object->whole, key))
        return;
    const struct span stray = find_within(pod->source, (struct text){ 0 }, object->whole, is_stray);
    if (!stray.data)
        return;
    remark(pod->inventory, NO_RULE, "the %s near line %zu has no effect there: move it to %s%s",
           key, document_line(object->document, stray.data - 1), pod->path, home);
    pod->workload->has_ineffective_key |= stray.len > strlen("{}");
}

/* An easy mistake of indentation, which leaves the pod with no selector at all. */
void check_stray_fields(const struct pod_parts *pod)
{
    if (!pod->node_selector.data)
        check_stray(pod, "nodeSelector", "spec", is_selector);
    if (!pod->node_affinity.data)
        check_stray(pod, "nodeAffinity", "spec.affinity", is_node_affinity);
}

bool pod_has_image(const struct pod_parts *pod)
{
    struct scanner s;
    struct text key;
    for (span_elements(&s, pod->source, pod->containers[0]); scan_element(&s);) {
        for (scan_object(&s); scan_member(&s, &key);) {
            if (!text_is(key, "image"))
                scan_skip(&s);
            else if (scan_string(&s).len > 0)
                return true;
        }
    }
    return false;
}
