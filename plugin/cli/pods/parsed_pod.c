#include "cli/pods/parsed_pod.h"

#include <stdlib.h>

#include "cli/input/runtime_classes.h"
#include "cli/input/trimmed_pod.h"
#include "cli/pods/dump.h"
#include "cli/util/memory.h"
#include "cli/util/terminal.h"
#include "common/hash.h"

static size_t parsed_count(const struct pod_dump *dump)
{
    return BUFFER_COUNT(&dump->parsed.all, void *);
}

static struct parsed_pod *parsed_at(const struct pod_dump *dump, size_t index)
{
    return BUFFER_ITEMS(&dump->parsed.all, struct parsed_pod *)[index];
}

/* NULL on failure. */
static osfilter_pod *parse(const struct pod_dump *dump, const struct parsed_pod *parsed,
                           const osfilter_images *images, osfilter_error *error)
{
    struct buffer labels = { 0 };
    osfilter_runtime_class class;
    osfilter_options options = dump->options;
    options.images = images;
    options.read_as = parsed->read_as;
    options.has_skip_label = parsed->has_skip_label;
    options.runtime_classes = &class;
    options.runtime_class_count =
        runtime_classes_find(dump->runtime_classes, parsed->runtime_class, &labels, &class);
    osfilter_pod *pod;
    memory_note(dump->lib->pod_parse(parsed->json.data, parsed->json.len, &options, &pod, error));
    buffer_free(&labels);
    return pod;
}

/* The shape and the class follow from the JSON. */
static bool are_alike(const struct parsed_pod *a, const struct parsed_pod *b)
{
    return a->read_as == b->read_as && a->has_skip_label == b->has_skip_label &&
           text_equal(a->json, b->json);
}

static struct text copy_to(char *room, struct text text)
{
    return (struct text){ text.len > 0 ? memcpy(room, text.data, text.len) : room, text.len };
}

/* NULL on failure. */
static const struct parsed_pod *find_or_parse(struct pod_dump *dump, struct parsed_pod wanted)
{
    struct parsed_pods *pods = &dump->parsed;
    const uint64_t hash = hash_text((uintptr_t)pods, wanted.json);
    for (const struct slot *slot = index_first(&pods->by_json, hash); slot;
         slot = index_next(&pods->by_json, slot))
        if (are_alike(parsed_at(dump, slot->position), &wanted))
            return parsed_at(dump, slot->position);

    wanted.pod = parse(dump, &wanted, dump->options.images, NULL);
    struct parsed_pod *made = malloc(sizeof *made + wanted.json.len + wanted.runtime_class.len);
    if (!wanted.pod || !made || !index_reserve(&pods->by_json, parsed_count(dump) + 1) ||
        !buffer_append(&pods->all, &made, sizeof(void *))) {
        dump->lib->pod_free(wanted.pod);
        free(made);
        return NULL;
    }
    index_insert(&pods->by_json, hash, parsed_count(dump) - 1);
    *made = wanted;
    made->json = copy_to((char *)(made + 1), wanted.json);
    made->runtime_class = copy_to((char *)(made + 1) + wanted.json.len, wanted.runtime_class);
    return made;
}

const struct parsed_pod *parse_in_object(struct pod_dump *dump, const struct object *object,
                                         struct span pod, struct parsed_pod how)
{
    struct buffer *trimmed = &dump->parsed.trimmed;
    trimmed->len = 0;
    put_trimmed_pod(trimmed, object->source, pod, false);
    how.json = buffer_text(trimmed);
    const struct parsed_pod **last = &dump->parsed.last;
    if (!*last || !are_alike(*last, &how))
        *last = find_or_parse(dump, how);
    if (*last)
        return *last;

    /* Only the original gives a fault its place in the file. If it has none, memory ran out. */
    osfilter_error error;
    how.json = span_json(pod);
    how.pod = parse(dump, &how, dump->options.images, &error);
    if (!how.pod)
        document_complain(object->document, pod.data, &error);
    dump->lib->pod_free(how.pod);
    return NULL;
}

const struct parsed_pod *parse_as_skipped(struct pod_dump *dump, const struct parsed_pod *parsed)
{
    struct parsed_pod skipped = *parsed;
    skipped.has_skip_label = true;
    return find_or_parse(dump, skipped);
}

osfilter_pod *parse_with_images(const struct pod_dump *dump, const struct parsed_pod *parsed,
                                const osfilter_images *images)
{
    return parse(dump, parsed, images, NULL);
}

bool dump_parse_again(struct pod_dump *dump)
{
    if (memory_has_run_out())
        return false;
    for (size_t i = 0; i < parsed_count(dump); i++) {
        struct parsed_pod *parsed = parsed_at(dump, i);
        osfilter_error error;
        dump->lib->pod_free(parsed->pod);
        parsed->pod = parse(dump, parsed, dump->options.images, &error);
        if (!parsed->pod)
            return complain("%s", error.message);
    }
    return true;
}

void parsed_pods_free(struct pod_dump *dump)
{
    for (size_t i = 0; i < parsed_count(dump); i++) {
        dump->lib->pod_free(parsed_at(dump, i)->pod);
        free(parsed_at(dump, i));
    }
    buffer_free(&dump->parsed.all);
    index_free(&dump->parsed.by_json);
    buffer_free(&dump->parsed.trimmed);
}
