/* Users' files: whatever YAML resolves to is JSON within the limits, and maps back to lines. */
#include "cli/input/objects.h"
#include "cli/input/reader.h"
#include "cli/input/trimmed_pod.h"
#include "cli/input/workload.h"
#include "fuzz/input_file.h"

/* Writes what the library makes of a pod. False if it refuses it. */
static bool put_assessment(struct buffer *out, struct text json)
{
    osfilter_images *images;
    osfilter_pod *pod;
    osfilter_assessment *a;
    require(osfilter_images_new(&images, NULL) == OSFILTER_OK);
    const osfilter_options options = { sizeof options, .default_os = OSFILTER_LINUX,
                                       .images = images };
    const bool is_parsed =
        osfilter_pod_parse(json.data, json.len, &options, &pod, NULL) == OSFILTER_OK;
    if (is_parsed && osfilter_pod_assess(pod, NULL, &a, NULL) == OSFILTER_OK) {
        const uint64_t answers[] = { a->schedulable,   a->admitted, a->fitting,
                                     a->excluded,      a->guessed,  a->left_alone != 0,
                                     a->has_skip_label };
        buffer_append(out, answers, sizeof answers);
        for (size_t i = 0; i < a->finding_count; i++)
            buffer_puts(out, a->findings[i]->message);
        osfilter_image_use use = { sizeof use };
        for (size_t i = 0; osfilter_pod_image(pod, i, &use) == OSFILTER_OK; i++)
            buffer_printf(out, "%s %s %s,", use.container, use.image, use.skipped);
        osfilter_assessment_free(a);
    }
    osfilter_pod_free(pod);
    osfilter_images_free(images);
    return is_parsed;
}

static void require_trimming_changes_nothing(struct source *source, struct span pod)
{
    struct buffer trimmed = { 0 }, of_whole = { 0 }, of_trimmed = { 0 };
    put_trimmed_pod(&trimmed, source, pod, true);
    if (put_assessment(&of_whole, span_json(pod)))
        require(put_assessment(&of_trimmed, buffer_text(&trimmed)) &&
                text_equal(buffer_text(&of_whole), buffer_text(&of_trimmed)));
    buffer_free(&trimmed);
    buffer_free(&of_whole);
    buffer_free(&of_trimmed);
}

static bool find_pod(const struct object *object, void *file_size)
{
    struct span pod = workload_pod(object);
    size_t line = document_line(object->document, pod.data ? pod.data : object->whole.data);
    require(line >= 1 && line <= *(const size_t *)file_size + 2);
    if (pod.data && source_ok(object->source))
        require_trimming_changes_nothing(object->source, pod);
    return true;
}

static bool check_document(struct document *document, void *file_size)
{
    struct source source;
    source_open(&source, document->json.data, document->json.len);
    require(span_of_source(&source).data);
    source_close(&source, NULL);
    return visit_objects(document, find_pod, file_size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct input input = input_write(data, size);
    read_documents(input.path, check_document, &size);
    input_remove(&input);
    return 0;
}
