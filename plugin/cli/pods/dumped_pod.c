/* What is kept of one Pod. */
#include <stdlib.h>

#include "cli/pods/dump.h"
#include "common/labels.h"

static struct span first_element(struct source *source, struct span array)
{
    struct scanner s;
    struct span first = { 0 };
    span_elements(&s, source, array);
    return span_next_element(&s, &first) ? first : (struct span){ 0 };
}

/* The controller replaces the required affinity with one term that names the node. */
static struct text read_only_node(struct source *source, struct span affinity)
{
    struct span required =
        span_member(source, span_member(source, affinity, "nodeAffinity"), REQUIRED_AFFINITY);
    struct span term = first_element(source, span_member(source, required, "nodeSelectorTerms"));
    struct span field = first_element(source, span_member(source, term, "matchFields"));
    return span_string(source, first_element(source, span_member(source, field, "values")));
}

/* Some owners label no revision, and some, such as a Workflow, make pods of several kinds. */
static void put_revision(struct buffer *out, struct source *source, struct text hash,
                         struct span containers)
{
    buffer_append(out, hash.data, hash.len);
    struct scanner s;
    struct span container;
    for (span_elements(&s, source, containers); span_next_element(&s, &container);) {
        struct span image = member_if_object(source, container, "image");
        buffer_append(out, image.data, image.len);
    }
}

static bool tolerates_cordon(struct source *source, struct span tolerations)
{
    struct scanner s;
    struct span toleration;
    for (span_elements(&s, source, tolerations); span_next_element(&s, &toleration);) {
        struct text key = span_member_string(source, toleration, "key");
        struct text effect = span_member_string(source, toleration, "effect");
        if ((key.len == 0 || text_is(key, "node.kubernetes.io/unschedulable")) &&
            (effect.len == 0 || text_is(effect, "NoSchedule")))
            return true;
    }
    return false;
}

static bool holds_bytes(struct span json, const char *bytes)
{
    return text_contains(span_json(json), bytes);
}

/* The API server may have recorded what the author sent. Otherwise, binding a pod gives it a
 * condition, so one with no owner and no such report is still as it was written. */
static bool is_node_name_authored(const struct object *object, const struct object_names *names)
{
    const struct span status = object->status;
    return holds_bytes(object->metadata, "\"f:nodeName\"") ||
           holds_bytes(object->metadata, "\\\"nodeName\\\":") ||
           (names->owner.kind.len == 0 && !holds_bytes(status, "\"conditions\"") &&
            !holds_bytes(status, "\"containerStatuses\"") && !holds_bytes(status, "\"reason\""));
}

struct pod_string {
    const char **home;
    struct text text;
};

/* Returns the block, or NULL if memory ran out. */
static char *copy_strings(const struct pod_string *strings, size_t count)
{
    size_t size = count;
    for (size_t i = 0; i < count; i++)
        size += strings[i].text.len;
    char *block = malloc(size), *next = block;
    for (size_t i = 0; block && i < count; i++) {
        *strings[i].home = next;
        if (strings[i].text.len > 0)
            next = mempcpy(next, strings[i].text.data, strings[i].text.len);
        *next++ = '\0';
    }
    return block;
}

struct dumped_pod dumped_pod_read(const struct object *object, const struct object_names *names,
                                  struct spec_shape *shape)
{
    struct source *source = object->source;
    struct span node, selector, affinity, tolerations, containers, init_containers;
    span_pick(source, object->spec,
              PICKS({ "nodeName", &node }, { "nodeSelector", &selector }, { "affinity", &affinity },
                    { "tolerations", &tolerations }, { "containers", &containers },
                    { "initContainers", &init_containers }));
    const struct text node_name = span_string(source, node);
    const bool is_bound = node_name.len > 0;
    struct buffer revision = { 0 };
    put_revision(&revision, source, names->revision, containers);
    const struct text only_node = !is_bound && text_is(names->owner.kind, "DaemonSet")
                                      ? read_only_node(source, affinity)
                                      : (struct text){ 0 };

    struct dumped_pod pod = { .names_its_node = is_bound && is_node_name_authored(object, names) };
    pod.status = read_pod_status(source, object->status);
    pod.image_ids = read_image_ids(source, containers, init_containers, object->status);
    *shape = spec_shape_of(source, selector, affinity);
    pod.tolerates_cordon = !is_bound && tolerates_cordon(source, tolerations);

    struct span added_os = { 0 }, added_for = { 0 };
    if (span_may_hold(names->annotations, strchr(ADDED_OS_ANNOTATION, '/') + 1))
        span_pick(source, names->annotations,
                  PICKS({ ADDED_OS_ANNOTATION, &added_os }, { REASON_ANNOTATION, &added_for }));
    const struct pod_string strings[] = {
        { &pod.namespace, names->namespace },
        { &pod.name, names->name },
        { &pod.owner_kind, names->owner.kind },
        { &pod.owner_name, names->owner.name },
        { &pod.revision, buffer_text(&revision) },
        { &pod.node_name, node_name },
        { &pod.only_node, only_node },
        { &pod.added_os, span_string(source, added_os) },
        { &pod.added_for, span_string(source, added_for) },
    };
    pod.strings = copy_strings(strings, COUNT_OF(strings));
    pod.added_os = pod.strings && pod.added_os[0] ? pod.added_os : NULL;
    pod.added_for = pod.strings && pod.added_for[0] ? pod.added_for : NULL;
    buffer_free(&revision);
    return pod;
}

void dumped_pod_free(struct dumped_pod *pod)
{
    free(pod->strings);
    pod_status_free(&pod->status);
    buffer_free(&pod->image_ids.pairs);
    buffer_free(&pod->log.line);
}
