#include "cli/input/load.h"

#include "cli/input/reader.h"
#include "cli/input/runtime_classes.h"
#include "cli/input/workload.h"
#include "cli/util/memory.h"
#include "cli/util/terminal.h"
#include "common/labels.h"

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

static bool take_pod(const struct object *object, void *context)
{
    struct pod_search *search = context;
    struct span pod = workload_pod(object);
    /* On the wire a pod has no kind. The library refuses whatever else this might be. */
    if (!pod.data && !object->kind.data && object->spec.data)
        pod = object->whole;
    if (text_is(object->kind, "RuntimeClass") &&
        !runtime_classes_add(search->file->runtime_classes, object))
        source_fail(object->source, object->whole.data, OSFILTER_ERROR_FIELD,
                    "an earlier RuntimeClass of this name has another nodeSelector");
    if (!pod.data) {
        refuse_misspelt_kind(object);
        note_other(search, object);
        return true;
    }

    size_t line = document_line(object->document, object->whole.data);
    if (search->file->json.len > 0)
        return complain("%s:%zu: a second workload, after the one at line %zu: give one at a time",
                        object->document->file, line, search->pod_line);
    search->pod_line = line;
    buffer_append(&search->file->json, pod.data, pod.len);

    /* A fault is looked for now, while its line is known. */
    osfilter_pod *trial = NULL;
    osfilter_error error;
    osfilter_status status = search->lib->pod_parse(pod.data, pod.len, NULL, &trial, &error);
    search->lib->pod_free(trial);
    if (status != OSFILTER_OK)
        return document_complain(object->document, pod.data, &error);
    const struct text class = span_member_string(
        object->source, span_member(object->source, pod, "spec"), "runtimeClassName");
    buffer_append(&search->file->runtime_class, class.data, class.len);
    const struct span labels = member_if_object(object->source, object->metadata, "labels");
    search->file->has_skip_label = member_if_object(object->source, labels, SKIP_LABEL).data;
    return true;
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
    buffer_free(&file->runtime_class);
    json_decref(file->runtime_classes);
}

osfilter_pod *pod_file_digest(const struct pod_file *file, const struct plugin *lib,
                              const osfilter_options *options)
{
    struct buffer labels = { 0 };
    osfilter_runtime_class class;
    osfilter_options merged = options ? *options : (osfilter_options){ sizeof merged };
    merged.has_skip_label = file->has_skip_label;
    merged.runtime_classes = &class;
    merged.runtime_class_count = runtime_classes_find(
        file->runtime_classes, buffer_text(&file->runtime_class), &labels, &class);

    osfilter_pod *pod = NULL;
    osfilter_error error;
    if (memory_note(lib->pod_parse(file->json.data, file->json.len, &merged, &pod, &error)) !=
        OSFILTER_OK)
        complain("%s%s%s", error.path, error.path[0] ? ": " : "", error.message);
    buffer_free(&labels);
    return pod;
}

static bool add_nodes(const struct plugin *lib, osfilter_nodes *nodes, struct document *document)
{
    osfilter_error error;
    return lib->nodes_add(nodes, document->json.data, document->json.len, &error) == OSFILTER_OK ||
           document_complain(document, document->json.data, &error);
}

static bool load_node_file(const struct plugin *lib, osfilter_nodes *nodes, const char *path,
                           struct alias_count *aliases)
{
    const size_t before = lib->nodes_count(nodes);
    struct reader reader;
    bool is_fine = true;
    reader_open(&reader, path);
    reader.yaml.earlier = *aliases;
    while (is_fine && reader_next(&reader))
        is_fine = add_nodes(lib, nodes, &reader.document);
    *aliases = reader.yaml.earlier;
    return reader_close(&reader) && is_fine &&
           (lib->nodes_count(nodes) > before ||
            complain("%s: there are no nodes in it", file_label(path)));
}

osfilter_nodes *load_nodes(const struct plugin *lib, const char *const *paths, size_t count)
{
    osfilter_nodes *nodes = NULL;
    struct alias_count aliases = { 0 };
    const size_t failures = memory_failures();
    bool is_fine = memory_note(lib->nodes_new(&nodes, NULL)) == OSFILTER_OK;
    for (size_t i = 0; is_fine && i < count; i++)
        is_fine = load_node_file(lib, nodes, paths[i], &aliases);
    if (had_memory_since(failures) && is_fine)
        return nodes;
    lib->nodes_free(nodes);
    return NULL;
}
