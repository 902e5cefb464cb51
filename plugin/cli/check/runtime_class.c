#include "cli/check/runtime_class.h"

#include "cli/util/terminal.h"
#include "cli/util/tree.h"

void runtime_class_read(struct inventory *inventory, const struct object *object)
{
    struct source *source = object->source;
    struct text name = span_member_string(source, object->metadata, "name");
    struct span selector =
        span_member(source, span_member(source, object->whole, "scheduling"), "nodeSelector");

    json_t *labels = json_object();
    struct scanner s;
    struct text key;
    struct span json;
    for (span_members(&s, source, selector); span_next_member(&s, &key, &json);) {
        struct text value = span_string(source, json);
        if (value.data && !tree_set(labels, key, json_stringn(value.data, value.len)))
            source_fail_memory(source);
    }
    const json_t *namesake = tree_get(inventory->runtime_classes, name);
    json_t *agreed = !namesake || json_equal(namesake, labels) ? labels : json_null();
    if (source_ok(source) && !tree_set(inventory->runtime_classes, name, json_incref(agreed)))
        source_fail_memory(source);
    json_decref(labels);
}

static void put_member(struct buffer *out, struct text key, struct span value)
{
    if (!value.data)
        return;
    buffer_put_separator(out);
    buffer_put_quoted(out, key);
    buffer_putc(out, ':');
    buffer_append(out, value.data, value.len);
}

static void put_containers(const struct pod_parts *pod, size_t list, struct buffer *out)
{
    struct scanner s;
    struct span container;
    if (!pod->containers[list].data)
        return;
    buffer_printf(out, ",\"%s\":[", container_list_names[list]);
    for (span_elements(&s, pod->source, pod->containers[list]);
         span_next_element(&s, &container);) {
        struct span context = span_member(pod->source, container, "securityContext");
        struct span options = span_member(pod->source, context, "windowsOptions");
        if (!options.data)
            continue;
        buffer_put_separator(out);
        buffer_puts(out, "{\"securityContext\":{");
        put_member(out, text_of("windowsOptions"), options);
        buffer_puts(out, "}}");
    }
    buffer_putc(out, ']');
}

void runtime_class_await(const struct pod_parts *pod)
{
    struct source *source = pod->source;
    struct text name = span_string(source, pod->runtime_class_name);
    if (name.len == 0)
        return;
    pod->workload->runtime_class = pool_add(pod->inventory, name);

    struct buffer *out = &pod->inventory->pool;
    size_t start = out->len;
    buffer_puts(out, "{\"metadata\":{\"labels\":{");
    put_member(out, text_of(OS_LABEL), span_member(source, pod->labels, OS_LABEL));
    buffer_puts(out, "}},\"spec\":{\"affinity\":{");
    put_member(out, text_of("nodeAffinity"), pod->node_affinity);
    buffer_putc(out, '}');
    put_member(out, text_of("os"), pod->os);
    put_member(out, text_of("securityContext"), pod->security_context);
    put_member(out, text_of("resources"), pod->resources);
    put_member(out, text_of("runtimeClassName"), pod->runtime_class_name);
    put_member(out, text_of("nodeName"), span_member(source, pod->spec, "nodeName"));
    put_member(out, text_of("nodeSelector"), pod->node_selector);
    put_containers(pod, 0, out);
    put_containers(pod, 1, out);
    buffer_puts(out, "}}");
    pod->workload->small_pod = pooled_since(pod->inventory, start);
}

/* Writes the pod with the class's labels in its selector. Returns one that they disagree on. */
static const char *write_merged(struct text small_pod, json_t *labels, struct buffer *out)
{
    struct source source;
    source_open(&source, small_pod.data, small_pod.len);
    struct span spec = span_member(&source, (struct span){ small_pod.data, small_pod.len }, "spec");
    struct span selector = span_member(&source, spec, "nodeSelector");

    /* Of repeated keys the last wins, so the merged selector simply follows the pod's own. */
    buffer_append(out, small_pod.data, small_pod.len - strlen("}}"));
    buffer_puts(out, ",\"nodeSelector\":{");
    struct scanner s;
    struct text own_key;
    struct span own_value;
    for (span_members(&s, &source, selector); span_next_member(&s, &own_key, &own_value);)
        put_member(out, own_key, own_value);

    const char *contested = NULL;
    for (void *at = json_object_iter(labels); at; at = json_object_iter_next(labels, at)) {
        const char *key = json_object_iter_key(at);
        const json_t *value = json_object_iter_value(at);
        struct text own = span_member_string(&source, selector, key);
        if (own.data && !text_equal(own, tree_text(value)))
            contested = key;
        buffer_put_separator(out);
        buffer_put_quoted(out, text_of(key));
        buffer_putc(out, ':');
        buffer_put_quoted(out, tree_text(value));
    }
    buffer_puts(out, "}}}");
    out->failed |= source_close(&source, NULL) != OSFILTER_OK;
    return contested;
}

static bool merge(struct inventory *inventory, struct workload *workload)
{
    json_t *labels =
        tree_get(inventory->runtime_classes, pooled_text(inventory, workload->runtime_class));
    workload->lacks_runtime_class = !json_is_object(labels);
    if (json_object_size(labels) == 0)
        return true;

    struct buffer pod = { 0 };
    osfilter_error error;
    error_no_memory(&error);
    const char *contested = write_merged(pooled_text(inventory, workload->small_pod), labels, &pod);
    bool is_fine =
        !pod.failed && assess_pod(inventory, buffer_text(&pod), &workload->assessment, &error);
    buffer_free(&pod);
    if (contested) {
        workload->contested_label = pool_add(inventory, text_of(contested));
        workload->assessment.schedulable = workload->assessment.pin = 0;
    }
    return is_fine ||
           complain("%s:%zu: %s", workload->file->input->path, workload->line, error.message);
}

bool runtime_classes_merge(struct inventory *inventory)
{
    for (size_t i = 0; i < workload_count(inventory); i++) {
        struct workload *workload = workload_at(inventory, i);
        if (workload->runtime_class.len > 0 && !merge(inventory, workload))
            return false;
    }
    return true;
}
