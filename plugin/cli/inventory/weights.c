#include "cli/inventory/weights.h"

#include <stdlib.h>

#include "cli/input/object_names.h"
#include "cli/input/workload.h"
#include "cli/util/tree.h"

void weighing_free(struct weighing *weighing)
{
    buffer_free(&weighing->weights);
    json_decref(weighing->namespace_labels);
    json_decref(weighing->pod_uids);
    buffer_free(&weighing->node_names);
}

static struct text phase_of(const struct object *object)
{
    return span_member_string(object->source, object->status, "phase");
}

static bool is_stored(const struct object *object)
{
    struct scanner s;
    struct text key;
    if (object->status.data && object->status.data[0] == '{') {
        /* `kubectl create --dry-run` writes a status, with nothing but zeros in it. */
        struct span value;
        for (span_members(&s, object->source, object->status); span_next_member(&s, &key, &value);)
            if (!text_is(span_json(value), "0"))
                return true;
    }
    return member_if_object(object->source, object->metadata, "uid").data;
}

bool is_live_pod(const struct object *object)
{
    return text_is(object->kind, "Pod") &&
           (is_stored(object) ||
            span_member(object->source, object->metadata, "ownerReferences").data);
}

static struct requests requests_or_none(struct inventory *inventory, const struct object *object,
                                        struct span spec, struct span status)
{
    const struct requests requests = pod_requests(object->source, spec, status);
    if (document_recover(object->document, object->source))
        return requests;
    inventory->walk.unreadable++;
    return (struct requests){ 0 };
}

/* ---- Live Pods ------------------------------------------------------------------------------- */

/* Dumps may overlap. */
static bool was_read_before(struct inventory *inventory, const struct object *object)
{
    if (BUFFER_COUNT(&inventory->walk.files, struct input_file) < 2)
        return false;
    json_t **uids = &inventory->weighing->pod_uids;
    const struct text uid = span_member_string(object->source, object->metadata, "uid");
    *uids = *uids ? *uids : json_object();
    const bool is_known = uid.len > 0 && tree_get(*uids, uid);
    if (uid.len > 0)
        tree_set(*uids, uid, json_true());
    return is_known;
}

static bool is_old_replica_set(const struct object *object)
{
    return text_is(object->kind, "ReplicaSet") &&
           member_if_object(object->source, object->metadata, "ownerReferences").data &&
           text_is(span_json(member_if_object(object->source, object->spec, "replicas")), "0");
}

bool weighs_nothing(struct inventory *inventory, const struct object *object)
{
    if (text_is(object->kind, "Rollout") &&
        member_if_object(object->source, object->spec, "workloadRef").data)
        inventory->weighing->has_workload_ref = true;
    if (!is_live_pod(object))
        return is_old_replica_set(object);
    inventory->weighing->has_live_pods = true;
    const struct text phase = phase_of(object);
    return text_is(phase, "Succeeded") || text_is(phase, "Failed") ||
           was_read_before(inventory, object);
}

static void note_node_if_running(struct weighing *weighing, const struct object *object,
                                 struct weight *weight)
{
    if (!text_is(phase_of(object), "Running"))
        return;
    const struct text name = span_member_string(object->source, object->spec, "nodeName");
    buffer_append(&weighing->node_names, name.data, name.len);
    buffer_putc(&weighing->node_names, '\0');
    weight->node_names_len = weighing->node_names.len - weight->node_names_at;
}

void weigh_replica(struct inventory *inventory, const struct object *object)
{
    struct weight *weight =
        weight_of(inventory, workload_at(inventory, workload_count(inventory) - 1));
    requests_add(&weight->requests,
                 requests_or_none(inventory, object, object->spec, object->status));
    weight->pods++;
    note_node_if_running(inventory->weighing, object, weight);
}

static void weigh_live_pod(const struct pod_parts *pod, struct weight *weight)
{
    const struct object_names names = read_object_names(pod->object);
    weight->maker_kind = pool_add(pod->inventory, names.owner.kind);
    weight->maker_name = pool_add(pod->inventory, names.owner.name);
    note_node_if_running(pod->inventory->weighing, pod->object, weight);
}

osfilter_platform_set platform_running(const struct inventory *inventory,
                                       const struct workload *workload)
{
    const osfilter_options *options = inventory->options;
    const struct plugin *lib = inventory->lib;
    if (!workload->is_live_pod || !options->nodes)
        return 0;
    const struct weight *weight = weight_of(inventory, workload);
    struct text names = { buffer_text(&inventory->weighing->node_names).data +
                              weight->node_names_at,
                          weight->node_names_len };
    osfilter_platform_set all = 0;
    while (names.len > 0) {
        const struct text name = take_listed(&names);
        osfilter_platform_set platform = 0;
        size_t node;
        if (lib->nodes_find(options->nodes, name.data, name.len, &node) == OSFILTER_OK)
            lib->platforms_find(options->platforms, options->nodes, node, &platform);
        all |= platform;
    }
    return all;
}

/* ---- Templates ------------------------------------------------------------------------------- */

static size_t read_count(struct source *source, struct span value, size_t otherwise)
{
    if (!value.data)
        return otherwise;
    /* The brace that closes its object ends the number. kubectl takes 3.0 for 3. */
    const double count = ascii_is_digit(value.data[0]) ? strtod(value.data, NULL) : -1;
    if (count >= 0 && count <= INT32_MAX && count == (int32_t)count)
        return (size_t)count;
    source_fail_type(source, value, "a number of pods");
    return 0;
}

/* The mapping at `path`, which is as in "spec.groups[0].template.", that holds the template. */
static struct span holder_of_template(const struct object *object, const char *path)
{
    struct span holder = { 0 }, value = object->whole;
    for (struct text rest = text_of(path); rest.len > 0;) {
        const struct text step = text_take_part(&rest, ".[");
        struct scanner s;
        struct text key;
        holder = value;
        if (holder.data && holder.data[0] == '[') {
            size_t left = strtoul(step.data, NULL, 10);
            for (span_elements(&s, object->source, holder);
                 span_next_element(&s, &value) && left--;)
                continue;
        } else if (step.len > 0 && holder.data && holder.data[0] == '{') {
            for (span_members(&s, object->source, holder);
                 span_next_member(&s, &key, &value) && !text_equal(key, step);)
                continue;
        }
    }
    return holder;
}

static size_t planned_pods(const struct pod_parts *pod)
{
    const struct object *object = pod->object;
    struct source *source = object->source;
    if (text_is(object->kind, "CronJob") || text_is(object->kind, "PodTemplate"))
        return 0;
    if (!pod->path[0])
        return 1;
    const struct span holder = holder_of_template(object, pod->path);
    const size_t wanted =
        read_count(source, member_if_object(source, holder, "replicas"),
                   read_count(source, member_if_object(source, holder, "parallelism"), 1));
    const size_t most = read_count(source, member_if_object(source, holder, "completions"), wanted);
    if (!source_ok(source) && !is_built_in_workload(object)) { /* It may mean anything by those. */
        source_recover(source);
        return 1;
    }
    return wanted < most ? wanted : most;
}

static int64_t times(int64_t amount, size_t count)
{
    return __builtin_mul_overflow(amount, count, &amount) ? INT64_MAX : amount;
}

/* ---- Any workload ---------------------------------------------------------------------------- */

static struct text owner_label_in(const struct weighing *weighing, struct source *source,
                                  struct span labels)
{
    const struct span value = weighing->owner_label
                                  ? member_if_object(source, labels, weighing->owner_label)
                                  : (struct span){ 0 };
    return value.data && value.data[0] == '"' ? span_string(source, value) : span_json(value);
}

void weigh_workload(const struct pod_parts *pod)
{
    struct inventory *inventory = pod->inventory;
    struct weighing *weighing = inventory->weighing;
    const struct object *object = pod->object;
    const bool is_live = pod->workload->is_live_pod;
    struct weight weight = { .is_stored = is_stored(object),
                             .node_names_at = weighing->node_names.len };
    if (is_live) {
        weigh_live_pod(pod, &weight);
    } else if (text_is(object->kind, "ReplicaSet")) {
        weight.maker_kind = pod->workload->controller.kind;
        weight.maker_name = pod->workload->controller.name;
    }
    struct text label = owner_label_in(weighing, pod->source,
                                       member_if_object(pod->source, object->metadata, "labels"));
    weight.owner_label = pool_add(
        inventory, label.len > 0 ? label : owner_label_in(weighing, pod->source, pod->labels));
    if (!source_ok(pod->source))
        return;

    weight.pods = planned_pods(pod);
    const struct requests each = requests_or_none(inventory, object, pod->spec,
                                                  is_live ? object->status : (struct span){ 0 });
    weight.requests = (struct requests){ times(each.cpu_millis, weight.pods),
                                         times(each.memory_bytes, weight.pods) };
    pod->workload->weight = (uint32_t)BUFFER_COUNT(&weighing->weights, struct weight);
    if (!buffer_append(&weighing->weights, &weight, sizeof weight))
        source_fail_memory(pod->source);
}

void weigh_namespace(struct inventory *inventory, const struct object *object)
{
    struct weighing *weighing = inventory->weighing;
    struct source *source = object->source;
    const struct text label =
        owner_label_in(weighing, source, member_if_object(source, object->metadata, "labels"));
    if (label.len == 0)
        return;
    if (!weighing->namespace_labels)
        weighing->namespace_labels = json_object();
    tree_set(weighing->namespace_labels, span_member_string(source, object->metadata, "name"),
             tree_string(label));
}
