#include "cli/pods/dump.h"

#include <stdlib.h>

#include "cli/input/workload.h"
#include "cli/nodes/node.h"
#include "cli/util/memory.h"
#include "cli/util/terminal.h"
#include "cli/util/tree.h"

struct object_names {
    struct text namespace;
    struct text name;
    struct text owner_kind;
    struct text owner_name;
};

static bool has_suffix(struct text text, struct text suffix)
{
    return text.len >= suffix.len &&
           text_equal((struct text){ text.data + text.len - suffix.len, suffix.len }, suffix);
}

/* Each of these names a ReplicaSet after itself and the hash with which it labels the pods. */
static void name_top_owner(struct source *source, struct span labels, struct object_names *names)
{
    static const struct {
        const char *kind;
        const char *hash_label;
    } owners[] = { { "Deployment", "pod-template-hash" },
                   { "Rollout", "rollouts-pod-template-hash" } };

    struct text *owner = &names->owner_name;
    for (size_t i = 0; i < COUNT_OF(owners); i++) {
        struct text hash = span_member_string(source, labels, owners[i].hash_label);
        if (hash.len > 0 && owner->len > hash.len + 1 && has_suffix(*owner, hash) &&
            owner->data[owner->len - hash.len - 1] == '-') {
            names->owner_kind = text_of(owners[i].kind);
            owner->len -= hash.len + 1;
            return;
        }
    }
}

static struct object_names read_names(const struct object *object)
{
    struct source *source = object->source;
    struct span namespace = { 0 }, name = { 0 }, labels = { 0 }, owners = { 0 }, owner;
    span_pick(source, object->metadata,
              (struct pick[]){ { "namespace", &namespace },
                               { "name", &name },
                               { "labels", &labels },
                               { "ownerReferences", &owners },
                               { 0 } });
    struct object_names names = { span_string(source, namespace), span_string(source, name) };

    struct scanner s;
    for (span_elements(&s, source, owners); span_next_element(&s, &owner);) {
        struct span kind = { 0 }, owner_name = { 0 }, is_controller = { 0 };
        span_pick(source, owner,
                  (struct pick[]){ { "kind", &kind },
                                   { "name", &owner_name },
                                   { "controller", &is_controller },
                                   { 0 } });
        if (!names.owner_kind.data || span_is_true(source, is_controller)) {
            names.owner_kind = span_string(source, kind);
            names.owner_name = span_string(source, owner_name);
        }
    }
    if (text_is(names.owner_kind, "ReplicaSet"))
        name_top_owner(source, labels, &names);
    return names;
}

static char *copy(struct pod_dump *dump, struct text text)
{
    char *string = strndup(text.data ? text.data : "", text.len);
    dump->lacks_memory |= !string;
    return string;
}

static struct text key_of(struct buffer *key, struct text namespace, struct text name)
{
    key->len = 0;
    buffer_printf(key, "%.*s/%.*s", TEXT_ARGS(namespace), TEXT_ARGS(name));
    return buffer_text(key);
}

/* Takes over `value`. */
static void index_object(struct pod_dump *dump, json_t *index, const struct object_names *names,
                         json_t *value)
{
    struct buffer key = { 0 };
    dump->lacks_memory |=
        !tree_set(index, key_of(&key, names->namespace, names->name), value) || key.failed;
    buffer_free(&key);
}

static osfilter_status parse(const struct pod_dump *dump, struct parsed_pod *parsed,
                             struct text json, osfilter_error *error)
{
    osfilter_options options = dump->options;
    options.read_as = parsed->read_as;
    dump->lib->pod_free(parsed->pod);
    return memory_note(dump->lib->pod_parse(json.data, json.len, &options, &parsed->pod, error));
}

static bool parse_in_object(struct pod_dump *dump, const struct object *object, struct span pod,
                            struct parsed_pod *parsed)
{
    osfilter_error error;
    if (parse(dump, parsed, (struct text){ pod.data, pod.len }, &error) != OSFILTER_OK)
        return document_complain(object->document, pod.data, &error);
    if (dump->options.images)
        dump->lacks_memory |= !buffer_append(&parsed->json, pod.data, pod.len);
    return true;
}

static void free_parsed(const struct pod_dump *dump, struct parsed_pod *parsed)
{
    dump->lib->pod_free(parsed->pod);
    buffer_free(&parsed->json);
}

static void free_pod(const struct pod_dump *dump, struct dumped_pod *pod)
{
    free(pod->namespace);
    free(pod->name);
    free(pod->owner_kind);
    free(pod->owner_name);
    free(pod->node_name);
    free(pod->only_node);
    buffer_free(&pod->status.quote);
    free_parsed(dump, &pod->parsed);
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

static bool is_wanted(const char *wanted, const struct object_names *names)
{
    const char *slash = strchr(wanted, '/');
    if (!slash)
        return text_is(names->name, wanted);
    /* A manifest may leave its namespace out. */
    struct text namespace = names->namespace.len > 0 ? names->namespace : text_of("default");
    return text_is(names->name, slash + 1) &&
           text_equal(namespace, (struct text){ wanted, (size_t)(slash - wanted) });
}

static bool read_pod(struct pod_dump *dump, const struct object *object)
{
    struct source *source = object->source;
    struct object_names names = read_names(object);
    struct span node = { 0 }, selector = { 0 }, affinity = { 0 };
    span_pick(source, object->spec,
              (struct pick[]){ { "nodeName", &node },
                               { "nodeSelector", &selector },
                               { "affinity", &affinity },
                               { 0 } });
    struct text node_name = span_string(source, node);
    bool has_only_node = node_name.len == 0 && text_is(names.owner_kind, "DaemonSet");

    struct dumped_pod pod = {
        .namespace = copy(dump, names.namespace),
        .name = copy(dump, names.name),
        .owner_kind = copy(dump, names.owner_kind),
        .owner_name = copy(dump, names.owner_name),
        .node_name = copy(dump, node_name),
        .only_node =
            copy(dump, has_only_node ? read_only_node(source, affinity) : (struct text){ 0 }),
        .status = read_pod_status(source, span_member(source, object->whole, "status")),
        .parsed = { .read_as = OSFILTER_AS_UNBOUND, .has_selector = selector.data != NULL },
    };
    bool is_read = source_ok(source) && ((dump->wanted && !is_wanted(dump->wanted, &names)) ||
                                         parse_in_object(dump, object, object->whole, &pod.parsed));
    dump->lacks_memory |= pod.status.quote.failed;
    if (!is_read || !buffer_append(&dump->pods, &pod, sizeof pod))
        free_pod(dump, &pod);
    return is_read;
}

/* Its pods do not show its required affinity, which may be all that confines them. */
static bool read_daemon_set(struct pod_dump *dump, const struct object *object)
{
    struct source *source = object->source;
    struct object_names names = read_names(object);
    struct span json = span_member(source, object->spec, "template");
    struct parsed_pod template = {
        .read_as = OSFILTER_AS_DAEMON_SET_TEMPLATE,
        .has_selector =
            span_member(source, span_member(source, json, "spec"), "nodeSelector").data != NULL,
    };
    if (!json.data || !source_ok(source))
        return true;
    if (!parse_in_object(dump, object, json, &template))
        return false;
    json_int_t index = (json_int_t)BUFFER_COUNT(&dump->templates, struct parsed_pod);
    if (buffer_append(&dump->templates, &template, sizeof template))
        index_object(dump, dump->daemon_sets, &names, json_integer(index));
    else
        free_parsed(dump, &template);
    return true;
}

static bool add_to_dump(const struct object *object, void *context)
{
    struct pod_dump *dump = context;
    osfilter_error error;
    if (text_is(object->kind, "Pod"))
        return read_pod(dump, object);
    if (is_node(object))
        return dump->lib->nodes_add(dump->nodes, object->whole.data, object->whole.len, &error) ==
                   OSFILTER_OK ||
               document_complain(object->document, object->whole.data, &error);
    if (!is_built_in_workload(object))
        return true;
    if (text_is(object->kind, "DaemonSet"))
        return read_daemon_set(dump, object);
    if (text_is(object->kind, "Job")) {
        struct object_names names = read_names(object);
        if (text_is(names.owner_kind, "CronJob") && names.owner_name.len > 0)
            index_object(dump, dump->cron_jobs, &names, tree_string(names.owner_name));
    }
    return true;
}

static void link_owner(struct pod_dump *dump, struct dumped_pod *pod, struct buffer *key)
{
    bool is_job = strcmp(pod->owner_kind, "Job") == 0;
    if (!is_job && strcmp(pod->owner_kind, "DaemonSet") != 0)
        return;
    json_t *found = tree_get(is_job ? dump->cron_jobs : dump->daemon_sets,
                             key_of(key, text_of(pod->namespace), text_of(pod->owner_name)));
    if (found && is_job) {
        free(pod->owner_kind);
        free(pod->owner_name);
        pod->owner_kind = copy(dump, text_of("CronJob"));
        pod->owner_name = copy(dump, tree_text(found));
    } else if (found) {
        pod->template =
            &BUFFER_ITEMS(&dump->templates, struct parsed_pod)[json_integer_value(found)];
    }
}

bool dump_read(struct pod_dump *dump, struct operands paths)
{
    dump->daemon_sets = json_object();
    dump->cron_jobs = json_object();
    if (dump->lib->nodes_new(&dump->nodes, NULL) != OSFILTER_OK)
        return complain("out of memory");
    if (!walk_paths(&dump->walk, paths))
        return false;
    const struct input_file *files = BUFFER_ITEMS(&dump->walk.files, struct input_file);
    for (size_t i = 0; i < BUFFER_COUNT(&dump->walk.files, struct input_file); i++)
        walk_read(&dump->walk, &files[i], add_to_dump, dump);

    struct buffer key = { 0 };
    for (size_t i = 0; i < dump_pod_count(dump) && !dump->lacks_memory; i++)
        link_owner(dump, dump_pod_at(dump, i), &key);
    dump->lacks_memory |= key.failed || dump->pods.failed || dump->templates.failed;
    buffer_free(&key);
    return !dump->lacks_memory || complain("out of memory");
}

static bool visit_parsed_pods(struct pod_dump *dump, bool (*visit)(struct parsed_pod *, void *),
                              void *context)
{
    for (size_t i = 0; i < dump_pod_count(dump); i++) {
        struct dumped_pod *pod = dump_pod_at(dump, i);
        /* Its images change nothing for a pod that has succeeded. */
        if (!pod->parsed.pod || (pod->status.has_succeeded && !dump->wanted))
            continue;
        if (!visit(&pod->parsed, context) || (pod->template && !visit(pod->template, context)))
            return false;
    }
    return true;
}

/* A node can report any text, and the library refuses an architecture that it does not know. */
static void list_architectures(const struct pod_dump *dump, struct buffer *list)
{
    for (size_t node = 0; node < dump->lib->nodes_count(dump->nodes); node++) {
        osfilter_text name;
        name.data = dump->lib->nodes_arch(dump->nodes, node, &name.len);
        bool is_new = name.len > 0;
        for (size_t i = 0; is_new && i < BUFFER_COUNT(list, osfilter_text); i++)
            is_new = strcmp(name.data, BUFFER_ITEMS(list, osfilter_text)[i].data) != 0;
        if (is_new && plugin_knows_architecture(dump->lib, name))
            buffer_append(list, &name, sizeof name);
    }
}

static bool parse_again(struct parsed_pod *parsed, void *context)
{
    const struct pod_dump *dump = context;
    osfilter_error error;
    return parse(dump, parsed, buffer_text(&parsed->json), &error) == OSFILTER_OK ||
           complain("%s", error.message);
}

static bool add_images(struct parsed_pod *parsed, void *batch)
{
    image_batch_add_missing(batch, parsed->pod);
    return true;
}

static void name_unread_images(const struct image_batch *batch)
{
    const struct batch_image *images = BUFFER_ITEMS(&batch->images, struct batch_image);
    for (size_t i = 0; i < batch->fetched_count; i++)
        if (images[i].answer.outcome != IMAGE_READ)
            inform("cannot read the image %.*s, so it is not judged: %.*s",
                   TEXT_ARGS(buffer_text(&images[i].name)),
                   TEXT_ARGS(buffer_text(&images[i].answer.text)));
}

bool dump_read_images(struct pod_dump *dump, struct image_batch *batch)
{
    dump->images = batch;
    if (!visit_parsed_pods(dump, add_images, batch) || !image_batch_fetch(batch))
        return false;
    name_unread_images(batch);

    struct buffer architectures = { 0 };
    list_architectures(dump, &architectures);
    dump->options.architectures = BUFFER_ITEMS(&architectures, osfilter_text);
    dump->options.architecture_count = BUFFER_COUNT(&architectures, osfilter_text);
    bool is_parsed = architectures.failed ? complain("out of memory")
                                          : visit_parsed_pods(dump, parse_again, dump);
    dump->options.architecture_count = 0;
    buffer_free(&architectures);
    return is_parsed;
}

void dump_free(struct pod_dump *dump)
{
    for (size_t i = 0; i < dump_pod_count(dump); i++)
        free_pod(dump, dump_pod_at(dump, i));
    for (size_t i = 0; i < BUFFER_COUNT(&dump->templates, struct parsed_pod); i++)
        free_parsed(dump, &BUFFER_ITEMS(&dump->templates, struct parsed_pod)[i]);
    buffer_free(&dump->pods);
    buffer_free(&dump->templates);
    json_decref(dump->daemon_sets);
    json_decref(dump->cron_jobs);
    dump->lib->nodes_free(dump->nodes);
    walk_free(&dump->walk);
}
