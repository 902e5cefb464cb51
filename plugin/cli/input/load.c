#include "cli/input/load.h"

#include "cli/input/reader.h"
#include "cli/input/workload.h"
#include "cli/util/terminal.h"

struct pod_search {
    const struct plugin *lib;
    const osfilter_options *options;
    struct buffer *json;
    osfilter_pod *pod;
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
    if (text_is(object->kind, "RuntimeClass"))
        inform("%s: the RuntimeClass is not merged into the pod; 'osfilter check' does that",
               object->document->file);
    if (!pod.data) {
        note_other(search, object);
        return true;
    }

    size_t line = document_line(object->document, object->whole.data);
    if (search->pod)
        return complain("%s:%zu: a second workload, after the one at line %zu: give one at a time",
                        object->document->file, line, search->pod_line);
    search->pod_line = line;
    if (search->json)
        buffer_append(search->json, pod.data, pod.len);
    osfilter_error error;
    return search->lib->pod_parse(pod.data, pod.len, search->options, &search->pod, &error) ==
               OSFILTER_OK ||
           document_complain(object->document, pod.data, &error);
}

osfilter_pod *load_pod(const struct plugin *lib, const char *path, const osfilter_options *options,
                       struct buffer *json)
{
    struct pod_search search = { .lib = lib, .options = options, .json = json };
    if (!read_objects(path, take_pod, &search)) {
        lib->pod_free(search.pod);
        search.pod = NULL;
    } else if (!search.pod) {
        complain("%s: expected a Pod or another workload, but %s", file_label(path),
                 search.first_other.len > 0 ? buffer_string(&search.first_other) : "it is empty");
    }
    buffer_free(&search.first_other);
    return search.pod;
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
