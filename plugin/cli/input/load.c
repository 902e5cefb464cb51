#include "cli/input/load.h"

#include "cli/input/reader.h"
#include "cli/input/workload.h"
#include "cli/util/terminal.h"
#include "cli/util/tree.h"

struct pod_search {
    const struct plugin *lib;
    struct pod_file *file;
    size_t pod_line;
    struct buffer first_other; /* what the first object was, if it was no workload */
};

static void note_other(struct pod_search *search, const struct object *object)
{
    if (search->first_other.len > 0)
        return;
    size_t line = document_line(object->document, object->whole.data);
    if (object->kind.data)
        buffer_printf(&search->first_other, "the %.*s at line %zu has no pod template",
                      TEXT_ARGS(text_clip(object->kind, 64)), line);
    else
        buffer_printf(&search->first_other, "what is at line %zu has no kind", line);
}

static void take_runtime_class(const struct object *object, json_t *classes)
{
    struct source *source = object->source;
    json_t *selector = json_object();
    struct scanner s;
    struct text key;
    struct span value;
    struct span labels =
        span_member(source, span_member(source, object->whole, "scheduling"), "nodeSelector");
    bool is_kept = true;
    for (span_members(&s, source, labels); span_next_member(&s, &key, &value);) {
        const struct text text = span_string(source, value);
        is_kept &= tree_set(selector, key, json_stringn(text.data ? text.data : "", text.len));
    }
    const struct text name = span_member_string(source, object->metadata, "name");
    const json_t *namesake = tree_get(classes, name);
    if (namesake && !json_equal(namesake, selector))
        source_fail(source, object->whole.data, OSFILTER_ERROR_FIELD,
                    "an earlier RuntimeClass of this name has another nodeSelector");
    if (!tree_set(classes, name, selector) || !is_kept)
        source_fail_memory(source);
}

static bool take_pod(const struct object *object, void *context)
{
    struct pod_search *search = context;
    struct span pod = workload_pod(object);
    /* On the wire a pod has no kind. The library refuses whatever else this might be. */
    if (!pod.data && !object->kind.data && object->spec.data)
        pod = object->whole;
    if (text_is(object->kind, "RuntimeClass"))
        take_runtime_class(object, search->file->runtime_classes);
    if (!pod.data) {
        note_other(search, object);
        return true;
    }

    size_t line = document_line(object->document, object->whole.data);
    if (search->file->json.len > 0)
        return complain("%s:%zu: a second workload, after the one at line %zu: give one at a time",
                        object->document->file, line, search->pod_line);
    search->pod_line = line;
    if (!buffer_append(&search->file->json, pod.data, pod.len))
        return complain("out of memory");

    /* A fault is looked for now, while its line is known. */
    osfilter_pod *trial = NULL;
    osfilter_error error;
    osfilter_status status = search->lib->pod_parse(pod.data, pod.len, NULL, &trial, &error);
    search->lib->pod_free(trial);
    return status == OSFILTER_OK || document_complain(object->document, pod.data, &error);
}

bool pod_file_load(struct pod_file *file, const struct plugin *lib, const char *path)
{
    struct pod_search search = { lib, file };
    file->runtime_classes = json_object();
    bool is_loaded =
        read_objects(path, take_pod, &search) &&
        (file->json.len > 0 ||
         complain("%s: expected a Pod or another workload, but %s", file_label(path),
                  search.first_other.len > 0 ? buffer_string(&search.first_other) : "it is empty"));
    buffer_free(&search.first_other);
    return is_loaded;
}

void pod_file_release(struct pod_file *file)
{
    buffer_free(&file->json);
    json_decref(file->runtime_classes);
}

static osfilter_text key_at(void *member)
{
    return (osfilter_text){ json_object_iter_key(member), strlen(json_object_iter_key(member)) };
}

/* `labels` must have room for those of every class, so that they never move. */
static void list_runtime_classes(json_t *all, struct buffer *classes, struct buffer *labels)
{
    for (void *at = json_object_iter(all); at; at = json_object_iter_next(all, at)) {
        json_t *selector = json_object_iter_value(at);
        const osfilter_runtime_class class = {
            key_at(at),
            BUFFER_ITEMS(labels, osfilter_label) + BUFFER_COUNT(labels, osfilter_label),
            json_object_size(selector),
        };
        buffer_append(classes, &class, sizeof class);
        for (void *pair = json_object_iter(selector); pair;
             pair = json_object_iter_next(selector, pair)) {
            const struct text value = tree_text(json_object_iter_value(pair));
            const osfilter_label label = { key_at(pair), { value.data, value.len } };
            buffer_append(labels, &label, sizeof label);
        }
    }
}

osfilter_pod *pod_file_digest(const struct pod_file *file, const struct plugin *lib,
                              const osfilter_options *options)
{
    struct buffer classes = { 0 }, labels = { 0 };
    json_t *all = file->runtime_classes;
    size_t label_count = 1;
    for (void *at = json_object_iter(all); at; at = json_object_iter_next(all, at))
        label_count += json_object_size(json_object_iter_value(at));
    if (buffer_reserve(&labels, label_count * sizeof(osfilter_label)))
        list_runtime_classes(all, &classes, &labels);

    osfilter_options merged = options ? *options : (osfilter_options){ sizeof merged };
    merged.runtime_classes = BUFFER_ITEMS(&classes, osfilter_runtime_class);
    merged.runtime_class_count = BUFFER_COUNT(&classes, osfilter_runtime_class);
    osfilter_pod *pod = NULL;
    osfilter_error error;
    if (classes.failed || labels.failed)
        complain("out of memory");
    else if (lib->pod_parse(file->json.data, file->json.len, &merged, &pod, &error) != OSFILTER_OK)
        complain("%s%s%s", error.path, error.path[0] ? ": " : "", error.message);
    buffer_free(&classes);
    buffer_free(&labels);
    return pod;
}

struct node_search {
    const struct plugin *lib;
    osfilter_nodes *nodes;
};

static bool take_nodes(struct document *document, void *context)
{
    const struct node_search *search = context;
    osfilter_error error;
    return search->lib->nodes_add(search->nodes, document->json.data, document->json.len, &error) ==
               OSFILTER_OK ||
           document_complain(document, document->json.data, &error);
}

osfilter_nodes *load_nodes(const struct plugin *lib, const char *const *paths, size_t count)
{
    struct node_search search = { .lib = lib };
    bool is_fine = lib->nodes_new(&search.nodes, NULL) == OSFILTER_OK || complain("out of memory");
    for (size_t i = 0; is_fine && i < count; i++) {
        size_t before = lib->nodes_count(search.nodes);
        is_fine = read_documents(paths[i], take_nodes, &search) &&
                  (lib->nodes_count(search.nodes) > before ||
                   complain("%s: there are no nodes in it", file_label(paths[i])));
    }
    if (is_fine)
        return search.nodes;
    lib->nodes_free(search.nodes);
    return NULL;
}
