/* What is kept of one Pod. */
#include <stdlib.h>

#include "cli/pods/dump.h"
#include "common/labels.h"

struct spec_fields {
    struct span node_name;
    struct span selector;
    struct span affinity;
    struct span tolerations;
    struct span containers;
    struct span init_containers;
};

static struct spec_fields pick_fields(const struct object *object)
{
    struct spec_fields f;
    span_pick(object->source, object->spec,
              (struct pick[]){ { "nodeName", &f.node_name },
                               { "nodeSelector", &f.selector },
                               { "affinity", &f.affinity },
                               { "tolerations", &f.tolerations },
                               { "containers", &f.containers },
                               { "initContainers", &f.init_containers },
                               { 0 } });
    return f;
}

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
    struct span required = span_member(source, span_member(source, affinity, "nodeAffinity"),
                                       "requiredDuringSchedulingIgnoredDuringExecution");
    struct span term = first_element(source, span_member(source, required, "nodeSelectorTerms"));
    struct span field = first_element(source, span_member(source, term, "matchFields"));
    return span_string(source, first_element(source, span_member(source, field, "values")));
}

/* Some owners label no revision, and some, such as a Workflow, make pods of several kinds. */
static char *read_revision(struct source *source, struct text hash, struct span containers)
{
    struct buffer revision = { 0 };
    buffer_append(&revision, hash.data, hash.len);
    struct scanner s;
    struct span container;
    for (span_elements(&s, source, containers); span_next_element(&s, &container);) {
        struct span image = member_if_object(source, container, "image");
        buffer_append(&revision, image.data, image.len);
    }
    char *string = string_copy(buffer_text(&revision));
    buffer_free(&revision);
    return string;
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

static char *copy_unless_empty(struct text text)
{
    return text.len > 0 ? string_copy(text) : NULL;
}

static void read_webhook_record(struct source *source, struct span annotations,
                                struct dumped_pod *pod)
{
    if (!span_may_hold(annotations, strchr(ADDED_OS_ANNOTATION, '/') + 1))
        return;
    pod->added_os = copy_unless_empty(span_member_string(source, annotations, ADDED_OS_ANNOTATION));
    pod->added_for = copy_unless_empty(span_member_string(source, annotations, REASON_ANNOTATION));
}

struct dumped_pod dumped_pod_read(const struct object *object, const struct object_names *names,
                                  struct spec_shape *shape)
{
    struct source *source = object->source;
    const struct spec_fields spec = pick_fields(object);
    const struct text node_name = span_string(source, spec.node_name);
    const bool has_only_node = node_name.len == 0 && text_is(names->owner.kind, "DaemonSet");

    struct dumped_pod pod = {
        .namespace = string_copy(names->namespace),
        .name = string_copy(names->name),
        .owner_kind = string_copy(names->owner.kind),
        .owner_name = string_copy(names->owner.name),
        .revision = read_revision(source, names->revision, spec.containers),
        .node_name = string_copy(node_name),
        .only_node =
            string_copy(has_only_node ? read_only_node(source, spec.affinity) : (struct text){ 0 }),
        .names_its_node = node_name.len > 0 && is_node_name_authored(object, names),
        .status = read_pod_status(source, object->status),
        .image_ids = read_image_ids(source, spec.containers, spec.init_containers, object->status),
    };
    pod.tolerates_cordon = node_name.len == 0 && tolerates_cordon(source, spec.tolerations);
    read_webhook_record(source, names->annotations, &pod);
    *shape = spec_shape_of(source, spec.selector, spec.affinity);
    return pod;
}

void dumped_pod_free(struct dumped_pod *pod)
{
    free(pod->namespace);
    free(pod->name);
    free(pod->owner_kind);
    free(pod->owner_name);
    free(pod->revision);
    free(pod->node_name);
    free(pod->only_node);
    free(pod->added_os);
    free(pod->added_for);
    pod_status_free(&pod->status);
    buffer_free(&pod->image_ids.pairs);
    buffer_free(&pod->log.line);
}
