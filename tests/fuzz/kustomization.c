/* A kustomization: only what exists is listed, and one that cannot be read is never built. */
#include "cli/kustomize/kustomization.h"
#include "fuzz/input_file.h"

static void require_real_paths(const json_t *paths)
{
    for (size_t i = 0; i < json_array_size(paths); i++) {
        const char *path = json_string_value(json_array_get(paths, i));
        require(path[0] == '/' && access(path, F_OK) == 0);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct input input = input_write(data, size);
    struct kustomization k = kustomization_read(text_of(input.folder), input.path);
    require(!k.is_unreadable || k.why_no_build);
    require_real_paths(k.resources);
    require_real_paths(k.patches);
    kustomization_free(&k);
    input_remove(&input);
    return 0;
}
