/* A kustomization or a Chart.yaml: only what exists is listed, and a hindrance has its line. */
#include "cli/render/recipe.h"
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
    for (enum renderer renderer = 0; renderer < RENDERERS; renderer++) {
        struct recipe recipe = { renderer, json_string(input.folder), json_string(input.path) };
        (renderer == HELM ? chart_read : kustomization_read)(&recipe);
        require(!recipe.hindrance || recipe.hindrance == IS_UNREADABLE ||
                recipe.hindrance_line > 0);
        require_real_paths(recipe.resources);
        require_real_paths(recipe.inputs);
        recipe_release(&recipe);
    }
    input_remove(&input);
    return 0;
}
