/* Users' files: whatever YAML resolves to is JSON within the limits, and maps back to lines. */
#include "cli/input/objects.h"
#include "cli/input/reader.h"
#include "cli/input/workload.h"
#include "fuzz/input_file.h"

static bool find_pod(const struct object *object, void *file_size)
{
    struct span pod = workload_pod(object);
    size_t line = document_line(object->document, pod.data ? pod.data : object->whole.data);
    require(line >= 1 && line <= *(const size_t *)file_size + 2);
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
