#include "cli/check/collect.h"

#include <stdlib.h>

#include "cli/check/layout.h"
#include "cli/check/owners.h"
#include "cli/check/patches.h"
#include "cli/check/runtime_class.h"
#include "cli/input/workload.h"
#include "cli/util/terminal.h"

struct reading {
    struct inventory *inventory;
    struct manifest_file *file;
};

static void read_ignored_rules(const struct pod_parts *pod, struct span annotations)
{
    struct text list = span_member_string(pod->source, annotations, IGNORE_ANNOTATION), name;
    while (next_rule_name(&list, &name)) {
        enum rule rule = rule_named(name);
        if (rule == NO_RULE)
            remark(pod->inventory, NO_RULE, IGNORE_ANNOTATION " has \"%.*s\", which is no rule",
                   TEXT_ARGS(text_clip(name, 64)));
        else
            pod->workload->ignored_rules |= 1U << rule;
    }
}

static void read_metadata(const struct pod_parts *pod, const struct object *object)
{
    struct inventory *inventory = pod->inventory;
    struct workload *workload = pod->workload;
    struct source *source = object->source;
    struct span name, name_prefix, namespace, uid, annotations, owners;
    span_pick(source, object->metadata,
              (struct pick[]){ { "name", &name },
                               { "generateName", &name_prefix },
                               { "namespace", &namespace },
                               { "uid", &uid },
                               { "annotations", &annotations },
                               { "ownerReferences", &owners },
                               { 0 } });
    bool is_pod = !workload->pod_path[0];
    workload->self.kind = pool_add(inventory, is_pod ? text_of("Pod") : object->kind);
    workload->self.name = pool_add(inventory, span_string(source, name.data ? name : name_prefix));
    workload->self.uid = pool_add(inventory, span_string(source, uid));
    workload->namespace = pool_add(inventory, span_string(source, namespace));
    workload->controller = controller_read(inventory, source, owners);

    read_ignored_rules(pod, annotations);
    if (!is_pod)
        read_ignored_rules(pod, pod->annotations);
}

/* A custom kind may mean something else by the same keys, and is then just another object. */
static bool is_fault_of_pod(const struct object *object)
{
    return is_built_in_workload(object) || source_ok(object->source);
}

static bool read_workload(const struct reading *r, const struct object *object, struct span json)
{
    struct inventory *inventory = r->inventory;
    struct workload workload = {
        .file = r->file,
        .line = document_line(object->document, object->whole.data),
        .pod_path = workload_pod_path(object, json),
        .first_remark = BUFFER_COUNT(&inventory->remarks, struct remark),
    };
    struct pod_parts pod = { inventory, &workload, object->source };
    pod_parts_read(&pod, json);
    bool has_image = pod_has_image(&pod);
    if (!is_fault_of_pod(object)) {
        source_recover(object->source);
        inventory->other_objects++;
        return true;
    }
    if (!has_image) {
        inventory->patches += source_ok(object->source);
        return true;
    }

    osfilter_error error;
    if (!assess_pod(inventory, (struct text){ json.data, json.len }, &workload.assessment, &error))
        return document_complain(object->document, json.data, &error);
    read_metadata(&pod, object);
    check_validity(&pod);
    check_selectors(&pod);
    if (is_built_in_workload(object))
        check_stray_fields(&pod, object);
    runtime_class_await(&pod);

    workload.spec_line = document_line(object->document, pod.spec.data);
    workload.has_selector = pod.node_selector.data != NULL;
    workload.remark_count =
        BUFFER_COUNT(&inventory->remarks, struct remark) - workload.first_remark;
    if (!object->document->is_yaml && !r->file->why_no_fix)
        r->file->why_no_fix = "it is JSON, and only YAML is edited";
    if (source_ok(object->source))
        buffer_append(&inventory->workloads, &workload, sizeof workload);
    return true;
}

static bool read_object(const struct object *object, void *context)
{
    const struct reading *r = context;
    /* In a folder, what has no kind is some tool's settings, such as a chart's values. */
    bool may_be_workload = object->kind.data || r->file->input->is_named;
    struct span pod = may_be_workload ? workload_pod(object) : (struct span){ 0 };
    if (pod.data)
        return read_workload(r, object, pod);

    if (text_is(object->kind, "RuntimeClass"))
        runtime_class_read(r->inventory, object);
    if (is_built_in_workload(object) && (object->metadata.data || object->spec.data))
        r->inventory->patches += source_ok(object->source);
    else
        r->inventory->other_objects++;
    return true;
}

static void read_file(struct inventory *inventory, struct manifest_file *file, enum role role)
{
    static const char *const reasons[] = {
        [ROLE_UNSURE] = "it may be a patch of a kustomization that cannot be read",
        [ROLE_PATCH] = "a kustomization names it as a patch",
        [ROLE_TEMPLATE] = "it is a Helm chart's template",
    };

    if (!file->input->is_named && role >= ROLE_PATCH) {
        ++*(role == ROLE_PATCH ? &inventory->patches : &inventory->templates);
        return;
    }
    struct stat status;
    if (file->input->real_path && stat(file->input->real_path, &status) == 0) {
        file->modified = status.st_mtim;
        file->why_no_fix = reasons[role];
    } else {
        file->why_no_fix = "it is a stream";
    }

    size_t unreadable = inventory->walk.unreadable;
    walk_read(&inventory->walk, file->input, read_object, &(struct reading){ inventory, file });
    if (inventory->walk.unreadable > unreadable)
        file->why_no_fix = "part of it cannot be read";
}

bool collect(struct inventory *inventory, struct operands paths, struct collect_options options)
{
    if (!walk_paths(&inventory->walk, paths))
        return false;
    struct input_file *inputs = BUFFER_ITEMS(&inventory->walk.files, struct input_file);
    size_t count = BUFFER_COUNT(&inventory->walk.files, struct input_file);
    inventory->files = calloc(count + 1, sizeof *inventory->files);
    inventory->runtime_classes = json_object();

    struct layout layout = layout_survey(inventory);
    for (size_t i = 0; (options.as_found || options.will_fix) && i < paths.count; i++)
        layout_search(&layout, paths.items[i]);
    bool is_fine = !layout.failed && inventory->files;
    for (size_t i = 0; is_fine && i < count; i++) {
        inputs[i].is_named &= !options.as_found;
        inventory->files[i].input = &inputs[i];
        read_file(inventory, &inventory->files[i], layout_role(&layout, &inputs[i]));
    }
    layout_free(&layout);

    if (!is_fine || inventory->pool.failed || inventory->remarks.failed ||
        inventory->workloads.failed || inventory->kustomize_patches.failed)
        return complain("out of memory");
    if (!runtime_classes_merge(inventory))
        return false;
    patches_match(inventory);
    return owners_resolve(inventory);
}
