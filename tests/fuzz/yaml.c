/* Users' files: whatever YAML resolves to is JSON within the limits, and maps back to lines. */
#include <sys/mman.h>
#include <unistd.h>

#include "cli/input/objects.h"
#include "cli/input/reader.h"
#include "cli/input/workload.h"
#include "fuzz/target.h"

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
    char path[32];
    int file = memfd_create("input", 0);
    require(file >= 0 && write(file, data, size) == (ssize_t)size);
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    read_documents(path, check_document, &size);
    close(file);
    return 0;
}
