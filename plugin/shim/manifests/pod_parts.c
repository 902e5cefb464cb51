#include "shim/manifests/pod_parts.h"

const char *const container_list_names[CONTAINER_LISTS] = {
    "containers",
    "initContainers",
    "ephemeralContainers",
};

static void pick_from_spec(struct pod_parts *pod, const struct pick *picks)
{
    struct scanner s;
    struct text key;
    for (span_members(&s, pod->source, pod->spec); scan_member(&s, &key);) {
        struct span value = scan_span(&s);
        for (const struct pick *pick = picks; pick->key; pick++) {
            if (key.len == 0 || ascii_lower(key.data[0]) != pick->key[0])
                continue;
            if (text_is(key, pick->key)) {
                *pick->value = value;
            } else if (text_equal_any_case(key, text_of(pick->key))) {
                remark(pod->inventory, NO_RULE,
                       "%sspec.%.*s has no effect, as field names are case-sensitive: write %s",
                       pod->workload->pod_path, TEXT_ARGS(key), pick->key);
                pod->workload->has_slip = true;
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
                            { "resources", &pod->resources },
                            { "runtimeClassName", &pod->runtime_class_name },
                            { container_list_names[0], &pod->containers[0] },
                            { container_list_names[1], &pod->containers[1] },
                            { container_list_names[2], &pod->containers[2] },
                            { 0 },
                        });
    pod->node_affinity = span_member(pod->source, affinity, "nodeAffinity");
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
