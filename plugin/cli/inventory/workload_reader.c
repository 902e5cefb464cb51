#include "cli/inventory/workload_reader.h"

#include "cli/input/pin_comment.h"
#include "cli/input/reader.h"
#include "cli/input/runtime_classes.h"
#include "cli/input/trimmed_pod.h"
#include "cli/input/workload.h"
#include "cli/inventory/deployers.h"
#include "cli/inventory/embedded.h"
#include "cli/inventory/namespaces.h"
#include "cli/inventory/other_kinds.h"
#include "cli/inventory/owners.h"
#include "cli/inventory/placement.h"
#include "cli/inventory/pod_parts.h"
#include "cli/inventory/replicas.h"
#include "cli/inventory/weights.h"
#include "cli/util/memory.h"
#include "cli/util/terminal.h"

static void read_ignored_rules(const struct pod_parts *pod, struct span annotations)
{
    struct text list = span_member_string(pod->source, annotations, IGNORE_ANNOTATION), name;
    while (next_rule_name(&list, &name)) {
        const rule_set rule = rule_named(pod->inventory->lib, name);
        if (!rule)
            remark(pod->inventory, NO_RULE, IGNORE_ANNOTATION " has \"%.*s\", which is no rule",
                   TEXT_ARGS(text_clip(name, 64)));
        else
            pod->workload->ignored_rules |= rule;
    }
}

static void read_metadata(const struct object_reading *r, const struct pod_parts *pod)
{
    struct inventory *inventory = pod->inventory;
    struct workload *workload = pod->workload;
    const struct object *object = pod->object;
    struct source *source = object->source;
    struct span name, name_prefix, namespace, uid, labels, annotations, owners;
    span_pick(source, object->metadata,
              (struct pick[]){ { "name", &name },
                               { "generateName", &name_prefix },
                               { "namespace", &namespace },
                               { "uid", &uid },
                               { "labels", &labels },
                               { "annotations", &annotations },
                               { "ownerReferences", &owners },
                               { 0 } });
    bool is_pod = !pod->path[0];
    workload->self.kind = pool_add(inventory, is_pod ? text_of("Pod") : object->kind);
    workload->self.name = pool_add(inventory, span_string(source, name.data ? name : name_prefix));
    workload->has_generated_name = !name.data;
    if (r->will_edit && object->api_version.data && object->api_version.data[0] == '"')
        workload->api_version = pool_add(inventory, span_string(source, object->api_version));
    workload->self.uid = pool_add(inventory, span_string(source, uid));
    workload->namespace = pool_add(inventory, span_string(source, namespace));
    workload->controller = controller_read(inventory, source, owners);
    workload->has_skip_label = member_if_object(source, labels, SKIP_LABEL).data != NULL;
    workload->origin = pool_add(inventory, object->document->template);

    read_ignored_rules(pod, annotations);
    if (!is_pod)
        read_ignored_rules(pod, pod->annotations);
}

/* For what was built from no known line, that is the first of the template or the kustomization. */
static size_t line_of(const struct object_reading *r, const struct object *object, const char *at)
{
    return r->source ? r->source->line : r->render ? 1 : document_line(object->document, at);
}

/* kustomize drops comments, and a patch may have replaced the value. */
static bool has_marked_pin(const struct object_reading *r, const struct pod_parts *pod)
{
    if (!r->source)
        return marked_pin_in(pod->object->document, pod->source, pod->node_selector).len > 0;
    if (r->source->marked_pin.len == 0)
        return false;
    const struct span built = member_if_object(pod->source, pod->node_selector, ARCH_LABEL);
    return built.data && built.data[0] == '"' &&
           text_equal(span_string(pod->source, built),
                      pooled_text(r->inventory, r->source->marked_pin));
}

static struct pooled keep_pod(struct inventory *inventory, struct source *source, struct span pod)
{
    const size_t start = inventory->pool.len;
    put_trimmed_pod(&inventory->pool, source, pod, true);
    return pooled_since(inventory, start);
}

enum pod_reading {
    POD_ADDED,
    POD_HAS_NO_IMAGE,
    POD_IS_SOMETHING_ELSE, /* a custom kind may mean anything by the same keys */
    POD_IS_FAULTY,         /* see `error` */
};

static enum pod_reading add_workload(const struct object_reading *r, const struct object *object,
                                     struct span json, const char *path, bool is_embedded,
                                     osfilter_error *error)
{
    struct inventory *inventory = r->inventory;
    struct source *source = object->source;
    struct workload workload = {
        .file = r->file,
        .line = line_of(r, object, is_embedded ? json.data : object->whole.data),
        .document = object->document->number,
        .render = r->render,
        .source = r->source,
        .is_witness = r->is_witness,
        .is_live_pod = inventory->weighing && is_live_pod(object),
        .first_remark = BUFFER_COUNT(&inventory->remarks, struct remark),
        .is_daemon_set = text_is(object->kind, "DaemonSet"),
        .is_custom = is_embedded || (object->kind.len > 0 && !is_editable_workload(object)),
    };
    struct pod_parts pod = { inventory, &workload, object, source, path };
    pod_parts_read(&pod, json);
    bool has_image = pod_has_image(&pod);
    if (!source_ok(source) && !is_built_in_workload(object)) {
        source_recover(source);
        return POD_IS_SOMETHING_ELSE;
    }
    if (!has_image)
        return POD_HAS_NO_IMAGE;
    read_metadata(r, &pod);
    workload.pod_path = pool_add(inventory, text_of(path));
    workload.has_node_name = pod.node_name.data && !text_is(span_json(pod.node_name), "\"\"");
    workload.has_marked_pin = has_marked_pin(r, &pod);
    if (!assess_unless_replica(&pod, json, error))
        return POD_IS_FAULTY;

    check_validity(&pod);
    check_selectors(&pod);
    check_image_names(&pod);
    if (!workload.is_custom && object->kind.len > 0)
        check_stray_fields(&pod);

    workload.runtime_class = pool_add(inventory, span_string(source, pod.runtime_class_name));
    const osfilter_assessment *assessment = workload.placement.assessment;
    /* A Namespace that comes later may take back a guess or, if it is built with it, allow one. */
    if (awaits_other_input(inventory, &workload) || assessment->guessed ||
        (r->render && json_object_size(inventory->namespaces) > 0) ||
        (r->will_edit && assessment->preventive_fix->selector_count > 0))
        workload.pod = keep_pod(inventory, source, json);
    workload.spec_offset = document_offset(object->document, pod.spec.data);
    workload.shape = spec_shape_of(source, pod.node_selector, pod.affinity);
    workload.remark_count =
        BUFFER_COUNT(&inventory->remarks, struct remark) - workload.first_remark;
    if (!object->document->is_yaml && !r->file->why_no_fix)
        r->file->why_no_fix = JSON_OBSTACLE;
    if (inventory->weighing)
        weigh_workload(&pod);
    if (source_ok(source))
        buffer_append(&inventory->workloads, &workload, sizeof workload);
    return POD_ADDED;
}

struct custom_reading {
    const struct object_reading *reading;
    const struct object *object;
    struct span main_pod; /* which has been read */
};

/* What makes pods from it may first put values in the place of expressions, as OpenShift's
 * Templates do, so a wrong type here is no fault of the file. */
static void read_embedded(struct span template, const char *path, void *context)
{
    const struct custom_reading *c = context;
    osfilter_error error;
    if (template.data == c->main_pod.data ||
        add_workload(c->reading, c->object, template, path, true, &error) != POD_IS_FAULTY)
        return;
    struct buffer fault = { 0 };
    document_describe(c->object->document, template.data, &error, &fault);
    inform("%s, so this pod template is not judged", buffer_string(&fault));
    buffer_free(&fault);
}

/* False, having complained, if it cannot be read. */
static bool add_node(const struct inventory *inventory, const struct object *object)
{
    osfilter_error error;
    return memory_note(inventory->lib->nodes_add(inventory->nodes, object->whole.data,
                                                 object->whole.len, &error)) == OSFILTER_OK ||
           document_complain(object->document, object->whole.data, &error);
}

static bool bears_on_workloads(const struct inventory *inventory, const struct object *object)
{
    return text_is(object->kind, "RuntimeClass") || text_is(object->kind, "Namespace") ||
           (inventory->nodes && is_node(object));
}

bool add_surroundings(const struct object *object, void *context)
{
    const struct object_reading *r = context;
    if (!bears_on_workloads(r->inventory, object))
        return true;
    if (text_is(object->kind, "Namespace")) {
        namespaces_add(r->inventory, r->file, r->render, object);
        if (r->inventory->weighing)
            weigh_namespace(r->inventory, object);
    } else if (text_is(object->kind, "RuntimeClass")) {
        runtime_classes_add(r->inventory->runtime_classes, object);
        if (r->render)
            runtime_classes_add(r->render->runtime_classes, object);
    } else {
        return add_node(r->inventory, object);
    }
    return true;
}

static bool add_if_sound(const struct object *object, void *context)
{
    const struct object_reading *r = context;
    r->inventory->walk.unreadable += !add_surroundings(object, context);
    source_recover(object->source);
    return true;
}

void read_surroundings(struct inventory *inventory, struct manifest_file *file)
{
    if (file->has_read_surroundings)
        return;
    file->has_read_surroundings = true;
    struct reader reader;
    for (reader_open(&reader, file->input->real_path); reader_next(&reader);) {
        const struct span root = document_root(&reader.document);
        if (span_may_hold(root, "RuntimeClass") || span_may_hold(root, "Namespace") ||
            span_may_hold(root, "Node"))
            visit_objects(&reader.document, add_if_sound,
                          &(struct object_reading){ inventory, file });
    }
    reader_close_quietly(&reader);
}

static struct unrendered place_of(const struct object_reading *r, const struct object *object)
{
    const struct site site = { object->document->number,
                               document_offset(object->document, object->whole.data) };
    return (struct unrendered){ r->file, line_of(r, object, object->whole.data), r->render,
                                .site = r->source ? r->source->site : site };
}

bool add_to_inventory(const struct object *object, void *context)
{
    const struct object_reading *r = context;
    struct inventory *inventory = r->inventory;
    if (inventory->weighing && weighs_nothing(inventory, object))
        return true;
    size_t count_before = workload_count(inventory);
    bool is_built_in = is_built_in_workload(object);
    bool is_patch = is_built_in && (object->metadata.data || object->spec.data);

    /* In a folder, what has no kind is some tool's settings, such as a chart's values. */
    bool may_be_workload = object->kind.data || r->file->input->is_named;
    struct span pod = may_be_workload ? workload_pod(object) : (struct span){ 0 };
    if (pod.data == object->whole.data)
        compare_with_last_pod(inventory, object);
    if (inventory->weighing && join_last_record(inventory, object))
        return true;
    if (pod.data) {
        osfilter_error error;
        enum pod_reading result =
            add_workload(r, object, pod, workload_pod_path(object, pod), false, &error);
        if (result == POD_IS_FAULTY)
            return document_complain(object->document, pod.data, &error);
        is_patch = result == POD_HAS_NO_IMAGE;
    }

    struct custom_reading custom = { r, object, pod };
    if (!add_surroundings(object, context))
        return false;
    if (!is_built_in && !bears_on_workloads(inventory, object) && object->kind.len > 0 &&
        source_ok(object->source))
        visit_embedded_templates(object, read_embedded, &custom);

    if (!source_ok(object->source) || r->is_witness)
        return true;
    /* A template among a chart's values is not all that the chart makes. */
    const bool deploys_input =
        !is_built_in && read_deployer(inventory, object, place_of(r, object));
    if (workload_count(inventory) > count_before)
        return true;
    if (is_patch)
        inventory->patches++;
    else
        count_other_object(inventory, object,
                           deploys_input || bears_on_workloads(inventory, object));
    return true;
}
