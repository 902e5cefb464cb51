#include "cli/pods/parsed_pod.h"

#include <stdlib.h>

#include "cli/input/runtime_classes.h"
#include "cli/pods/dump.h"
#include "cli/util/memory.h"
#include "cli/util/terminal.h"

static osfilter_status parse(const struct pod_dump *dump, struct parsed_pod *parsed,
                             struct text json, osfilter_error *error)
{
    struct buffer labels = { 0 };
    osfilter_runtime_class class;
    osfilter_options options = dump->options;
    options.read_as = parsed->read_as;
    options.has_skip_label = parsed->has_skip_label;
    options.runtime_classes = &class;
    options.runtime_class_count = runtime_classes_find(
        dump->runtime_classes, buffer_text(&parsed->runtime_class), &labels, &class);
    dump->lib->pod_free(parsed->pod);
    osfilter_status status =
        memory_note(dump->lib->pod_parse(json.data, json.len, &options, &parsed->pod, error));
    buffer_free(&labels);
    return status;
}

/* Indentation is most of what kubectl prints, and no JSON string holds a line break. */
static void put_unindented(struct buffer *out, struct span value)
{
    struct text rest = value.data ? span_json(value) : text_of("null");
    for (const char *at = rest.data, *end = at + rest.len, *line_end; at < end; at = line_end) {
        line_end = memchr(at, '\n', (size_t)(end - at));
        line_end = line_end ? line_end : end;
        buffer_append(out, at, (size_t)(line_end - at));
        if (line_end < end)
            line_end += strspn(line_end, "\n ");
    }
}

char *copy_pod(struct span metadata, struct span spec)
{
    struct buffer json = { 0 };
    buffer_puts(&json, "{\"metadata\":");
    put_unindented(&json, metadata);
    buffer_puts(&json, ",\"spec\":");
    put_unindented(&json, spec);
    buffer_putc(&json, '}');
    char *string = strdup(buffer_string(&json));
    buffer_free(&json);
    return string;
}

/* The copy is quicker to parse, but only the original gives a fault its place in the file. */
bool parse_in_object(const struct pod_dump *dump, const struct object *object, struct span pod,
                     struct parsed_pod *parsed)
{
    osfilter_error error;
    return (parsed->json && parse(dump, parsed, text_of(parsed->json), &error) == OSFILTER_OK) ||
           parse(dump, parsed, span_json(pod), &error) == OSFILTER_OK ||
           document_complain(object->document, pod.data, &error);
}

bool parse_again(const struct pod_dump *dump, struct parsed_pod *parsed)
{
    osfilter_error error;
    return !parsed->pod || parse(dump, parsed, text_of(parsed->json), &error) == OSFILTER_OK ||
           complain("%s", error.message);
}

osfilter_pod *parse_with_images(const struct pod_dump *dump, const struct parsed_pod *parsed,
                                const osfilter_images *images)
{
    struct pod_dump with_images = *dump;
    struct parsed_pod copy = *parsed;
    with_images.options.images = images;
    copy.pod = NULL;
    parse(&with_images, &copy, text_of(copy.json), NULL);
    return copy.pod;
}

void free_parsed(const struct pod_dump *dump, struct parsed_pod *parsed)
{
    dump->lib->pod_free(parsed->pod);
    parsed->pod = NULL;
    buffer_free(&parsed->runtime_class);
    free(parsed->json);
    parsed->json = NULL;
}
