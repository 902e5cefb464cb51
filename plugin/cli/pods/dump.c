#include "cli/pods/dump.h"

#include <stdlib.h>

#include "cli/input/runtime_classes.h"
#include "cli/input/workload.h"
#include "cli/nodes/node.h"
#include "cli/util/memory.h"
#include "cli/util/tree.h"
#include "common/systems.h"

static struct text key_of(struct buffer *key, struct text namespace, struct text name)
{
    key->len = 0;
    buffer_printf(key, "%.*s/%.*s", TEXT_ARGS(namespace), TEXT_ARGS(name));
    return buffer_text(key);
}

/* Takes over `value`. */
static void index_object(json_t *index, const struct object_names *names, json_t *value)
{
    struct buffer key = { 0 };
    tree_set(index, key_of(&key, names->namespace, names->name), value);
    buffer_free(&key);
}

/* ---- Pods ------------------------------------------------------------------------------------ */

static bool is_named(const char *wanted, struct text namespace, struct text name)
{
    return means_name(wanted, namespace, name) ||
           means_typed_name(wanted, namespace, (struct typed_name){ text_of("Pod"), name });
}

/* A Job's owner may come later in the dump. */
static bool may_be_wanted(const char *wanted, const struct object_names *names)
{
    return !wanted || is_named(wanted, names->namespace, names->name) ||
           means_typed_name(wanted, names->namespace, names->controller) ||
           means_typed_name(wanted, names->namespace, names->owner) ||
           text_is(names->owner.kind, "Job");
}

static bool read_pod(struct pod_dump *dump, const struct object *object)
{
    const struct object_names names = read_object_names(object);
    struct parsed_pod how = { .read_as = OSFILTER_AS_UNBOUND };
    struct dumped_pod pod = dumped_pod_read(object, &names, &how.shape);
    pod.is_named_by_controller =
        dump->wanted && means_typed_name(dump->wanted, names.namespace, names.controller);
    bool is_read = pod.strings && source_ok(object->source);
    if (is_read && may_be_wanted(dump->wanted, &names)) {
        pod.parsed = parse_in_object(dump, object, object->whole, how);
        is_read = pod.parsed != NULL;
    }
    if (!is_read || !buffer_append(&dump->pods, &pod, sizeof pod))
        dumped_pod_free(&pod);
    return is_read;
}

/* ---- What stands beside them ----------------------------------------------------------------- */

/* Its pods do not show its required affinity, which may be all that confines them. */
static bool read_daemon_set(struct pod_dump *dump, const struct object *object)
{
    struct source *source = object->source;
    const struct object_names names = read_object_names(object);
    struct span json, spec, class, selector, affinity;
    span_pick(source, object->spec,
              PICKS({ "template", &json,
                      PICKS({ "spec", &spec,
                              PICKS({ "runtimeClassName", &class }, { "nodeSelector", &selector },
                                    { "affinity", &affinity }) }) }));
    const struct parsed_pod how = {
        .read_as = OSFILTER_AS_DAEMON_SET_TEMPLATE,
        .runtime_class = span_string(source, class),
        .shape = spec_shape_of(source, selector, affinity),
        .has_skip_label = names.has_skip_label,
    };
    if (!json.data || !source_ok(source))
        return true;
    const json_int_t index = (json_int_t)BUFFER_COUNT(&dump->templates, void *);
    const struct parsed_pod *template = parse_in_object(dump, object, json, how);
    if (template && buffer_append(&dump->templates, &template, sizeof(void *)))
        index_object(dump->daemon_sets, &names, json_integer(index));
    return template != NULL;
}

static void read_job(struct pod_dump *dump, const struct object *object)
{
    const struct object_names names = read_object_names(object);
    if (names.owner.kind.len > 0 && names.owner.name.len > 0)
        index_object(dump->job_owners, &names,
                     json_pack("{so so}", "kind", tree_string(names.owner.kind), "name",
                               tree_string(names.owner.name)));
}

static bool read_node(struct pod_dump *dump, const struct object *object)
{
    osfilter_error error;
    size_t count = node_count(dump);
    if (memory_note(dump->lib->nodes_add(dump->nodes, object->whole.data, object->whole.len,
                                         &error)) != OSFILTER_OK)
        return document_complain(object->document, object->whole.data, &error);
    bool is_cordoned =
        span_is_true(object->source, span_member(object->source, object->spec, "unschedulable"));
    for (; count < node_count(dump); count++)
        buffer_append(&dump->cordoned, &is_cordoned, sizeof is_cordoned);
    return true;
}

static bool add_to_dump(const struct object *object, void *context)
{
    struct pod_dump *dump = context;
    if (text_is(object->kind, "Pod"))
        return read_pod(dump, object);
    if (is_node(object))
        return read_node(dump, object);
    if (text_is(object->kind, "DaemonSet") && is_built_in_workload(object))
        return read_daemon_set(dump, object);
    if (text_is(object->kind, "Job") && is_built_in_workload(object))
        read_job(dump, object);
    if (text_is(object->kind, "RuntimeClass"))
        runtime_classes_add(dump->runtime_classes, object);
    return true;
}

/* ---- Joining them ---------------------------------------------------------------------------- */

/* Any kind may name the pod, but only a CronJob's template is known. */
static void link_to_job_owner(const struct pod_dump *dump, struct dumped_pod *pod,
                              struct typed_name owner)
{
    pod->is_named_by_controller |=
        dump->wanted && means_typed_name(dump->wanted, text_of(pod->namespace), owner);
    if (!text_is(owner.kind, "CronJob"))
        return;
    pod->owner_kind = owner.kind.data;
    pod->owner_name = owner.name.data;
}

static void link_pod(struct pod_dump *dump, struct dumped_pod *pod, struct buffer *key)
{
    const char *node = pod->node_name[0] ? pod->node_name : pod->only_node;
    pod->node = NO_NODE;
    dump->lib->nodes_find(dump->nodes, node, strlen(node), &pod->node);

    bool is_job = strcmp(pod->owner_kind, "Job") == 0;
    if (!is_job && !is_daemon_pod(pod))
        return;
    json_t *found = tree_get(is_job ? dump->job_owners : dump->daemon_sets,
                             key_of(key, text_of(pod->namespace), text_of(pod->owner_name)));
    if (found && is_job)
        link_to_job_owner(
            dump, pod,
            (struct typed_name){ tree_member(found, "kind"), tree_member(found, "name") });
    else if (found)
        pod->template =
            BUFFER_ITEMS(&dump->templates, const struct parsed_pod *)[json_integer_value(found)];
    /* Before its images are listed. Only memory can fail here, and that is noted. */
    if (pod->parsed && pod->template && pod->template->has_skip_label)
        pod->parsed = parse_as_skipped(dump, pod->parsed);
}

static bool is_wanted(const char *wanted, const struct dumped_pod *pod, bool is_workload)
{
    const struct typed_name owner = { text_of(pod->owner_kind), text_of(pod->owner_name) };
    return is_workload ? pod->is_named_by_controller ||
                             means_typed_name(wanted, text_of(pod->namespace), owner)
                       : is_named(wanted, text_of(pod->namespace), text_of(pod->name));
}

/* A pod comes before a workload, so jobs/web is the pod web if the namespace jobs has one. */
static void keep_wanted(struct pod_dump *dump)
{
    bool is_workload = true;
    for (size_t i = 0; i < dump_pod_count(dump); i++)
        is_workload &= !is_wanted(dump->wanted, dump_pod_at(dump, i), false);
    for (size_t i = 0; i < dump_pod_count(dump); i++)
        if (!is_wanted(dump->wanted, dump_pod_at(dump, i), is_workload))
            dump_pod_at(dump, i)->parsed = NULL;
}

static int compare_owner_names(const void *first, const void *second)
{
    const struct dumped_pod *a = *(struct dumped_pod *const *)first;
    const struct dumped_pod *b = *(struct dumped_pod *const *)second;
    int order = strcmp(a->namespace, b->namespace);
    if (order == 0)
        order = strcmp(a->owner_kind[0] ? a->owner_name : a->name,
                       b->owner_kind[0] ? b->owner_name : b->name);
    return order != 0 ? order : strcmp(a->owner_kind, b->owner_kind);
}

/* An owner's pods mostly come in a row, so only the first of each row is sorted. */
static void rank_owners(struct pod_dump *dump)
{
    struct buffer leaders = { 0 };
    for (size_t i = 0; i < dump_pod_count(dump); i++) {
        struct dumped_pod *pod = dump_pod_at(dump, i);
        if (i == 0 || compare_owner_names(&pod, &(struct dumped_pod *){ pod - 1 }) != 0)
            buffer_append(&leaders, &pod, sizeof(void *));
    }
    struct dumped_pod **sorted = BUFFER_ITEMS(&leaders, struct dumped_pod *);
    const size_t count = BUFFER_COUNT(&leaders, void *);
    if (count > 0)
        qsort(sorted, count, sizeof(void *), compare_owner_names);
    for (size_t i = 0, rank = 0; i < count; i++) {
        rank += i == 0 || compare_owner_names(&sorted[i - 1], &sorted[i]) != 0;
        sorted[i]->owner_rank = rank;
    }
    for (size_t i = 1; i < dump_pod_count(dump); i++)
        if (dump_pod_at(dump, i)->owner_rank == 0)
            dump_pod_at(dump, i)->owner_rank = dump_pod_at(dump, i - 1)->owner_rank;
    buffer_free(&leaders);
}

static bool take_nodes(struct pod_dump *dump)
{
    /* The nodes that it lacks may be in the file that has just had its complaint. */
    if (dump->platforms->needs_nodes && dump->walk.unreadable > 0)
        return false;
    platforms_prefer_nodes(dump->platforms, dump->nodes);
    if (memory_has_run_out() || !platforms_take_nodes(dump->platforms, dump->nodes))
        return false;
    dump->options.platforms = dump->platforms->list;
    dump->options.nodes = dump->platforms->options->nodes;
    for (size_t i = 0; i < node_count(dump); i++) {
        dump->present |= listed_platform_of(dump, i);
        dump->node_systems |= system_of_node(dump, i);
    }
    return true;
}

static bool join(struct pod_dump *dump)
{
    struct buffer key = { 0 };
    for (size_t i = 0; i < dump_pod_count(dump) && !memory_has_run_out(); i++)
        link_pod(dump, dump_pod_at(dump, i), &key);
    buffer_free(&key);
    if (!memory_has_run_out())
        rank_owners(dump);
    if (!take_nodes(dump))
        return false;
    if (dump->wanted)
        keep_wanted(dump);
    return true;
}

bool dump_read(struct pod_dump *dump, struct operands paths)
{
    dump->daemon_sets = json_object();
    dump->job_owners = json_object();
    dump->runtime_classes = json_object();
    if (memory_note(dump->lib->nodes_new_detailed(&dump->nodes, NULL)) != OSFILTER_OK ||
        !walk_paths(&dump->walk, paths))
        return false;
    const struct input_file *files = BUFFER_ITEMS(&dump->walk.files, struct input_file);
    for (size_t i = 0; i < BUFFER_COUNT(&dump->walk.files, struct input_file); i++)
        walk_read(&dump->walk, &files[i], add_to_dump, dump);
    return join(dump);
}

osfilter_systems system_of_node(const struct pod_dump *dump, size_t node)
{
    const char *os = dump->lib->nodes_os(dump->nodes, node, NULL);
    return os ? system_named(text_of(os)) : 0;
}

osfilter_platform_set listed_platform_of(const struct pod_dump *dump, size_t node)
{
    osfilter_platform_set set;
    dump->lib->platforms_find(dump->options.platforms, dump->nodes, node, &set);
    return set;
}

void dump_free(struct pod_dump *dump)
{
    for (size_t i = 0; i < dump_pod_count(dump); i++)
        dumped_pod_free(dump_pod_at(dump, i));
    parsed_pods_free(dump);
    buffer_free(&dump->cordoned);
    buffer_free(&dump->pods);
    buffer_free(&dump->templates);
    json_decref(dump->daemon_sets);
    json_decref(dump->job_owners);
    json_decref(dump->runtime_classes);
    dump->lib->nodes_free(dump->nodes);
    walk_free(&dump->walk);
}
