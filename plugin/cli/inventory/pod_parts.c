#include "cli/inventory/pod_parts.h"

const char *const container_list_names[CONTAINER_LISTS] = {
    "containers",
    "initContainers",
    "ephemeralContainers",
};

void note_overridden(const struct pod_parts *pod, const char *field, struct span lost,
                     const char *last_at)
{
    struct text said = { lost.data, lost.len };
    if (!text_contains_any_case(said, "linux") && !text_contains_any_case(said, "windows"))
        return;
    struct document *document = pod->object->document;
    remark(pod->inventory, NO_RULE,
           "%sspec.%s is written twice: the one near line %zu overrides the one near line %zu",
           pod->path, field, document_line(document, last_at), document_line(document, lost.data));
    pod->workload->has_ineffective_key = true;
}

static bool span_equal(struct span a, struct span b)
{
    return text_equal((struct text){ a.data, a.len }, (struct text){ b.data, b.len });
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
    struct span metadata, affinity = { 0 };
    span_pick(pod->source, json,
              (struct pick[]){ { "metadata", &metadata }, { "spec", &pod->spec }, { 0 } });
    span_pick(
        pod->source, metadata,
        (struct pick[]){ { "labels", &pod->labels }, { "annotations", &pod->annotations }, { 0 } });
    pick_from_spec(pod, (struct pick[]){
                            { "os", &pod->os },
                            { "nodeSelector", &pod->node_selector },
                            { "affinity", &affinity },
                            { "securityContext", &pod->security_context },
                            { "runtimeClassName", &pod->runtime_class_name },
                            { container_list_names[0], &pod->containers[0] },
                            { container_list_names[1], &pod->containers[1] },
                            { container_list_names[2], &pod->containers[2] },
                            { 0 },
                        });
    pod->node_affinity = span_member(pod->source, affinity, "nodeAffinity");
}

/* A quoted word before a colon can only be a key: in a string, its quotes would be escaped. */
static void check_stray(const struct pod_parts *pod, const char *quoted_key, const char *home)
{
    const struct object *object = pod->object;
    const char *at = object->whole.data, *end = at + object->whole.len;
    size_t len = strlen(quoted_key);
    while ((at = memmem(at, (size_t)(end - at), quoted_key, len))) {
        /* The object's closing brace ends these scans. */
        at += len;
        at += strspn(at, " \t\r\n");
        if (*at != ':' || at[1 + strspn(at + 1, " \t\r\n")] != '{')
            continue;
        remark(pod->inventory, NO_RULE,
               "the %.*s near line %zu has no effect there: move it to %s%s", (int)len - 2,
               quoted_key + 1, document_line(object->document, at), pod->path, home);
        pod->workload->has_ineffective_key |=
            !text_starts_with((struct text){ at, (size_t)(end - at) }, ":{}");
        return;
    }
}

/* An easy mistake of indentation, which leaves the pod with no selector at all. */
void check_stray_fields(const struct pod_parts *pod)
{
    if (!pod->node_selector.data && !pod->workload->has_ineffective_key)
        check_stray(pod, "\"nodeSelector\"", "spec");
    if (!pod->node_affinity.data && !pod->workload->has_ineffective_key)
        check_stray(pod, "\"nodeAffinity\"", "spec.affinity");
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
