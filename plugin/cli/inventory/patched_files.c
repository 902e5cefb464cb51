#include "cli/inventory/patched_files.h"

#include "cli/input/encoding.h"
#include "cli/input/reader.h"
#include "cli/inventory/deployers.h"
#include "cli/render/choose.h"

struct search {
    struct inventory *inventory;
    const struct input_file *file;
};

static bool search_object(const struct object *object, void *context)
{
    const struct search *search = context;
    note_patched_folders(search->inventory, search->file, object);
    source_recover(object->source);
    return true;
}

/* Faults are passed over, as the file may not have been asked for. */
static void search_file(struct inventory *inventory, const struct input_file *file)
{
    struct buffer bytes = { 0 }, content = { 0 };
    read_bytes(file->path, &bytes);
    put_decoded(&content, buffer_text(&bytes));
    if (may_hold_deployer(file, buffer_text(&content))) {
        struct reader reader;
        for (reader_open_text(&reader, file->path, buffer_text(&content)); reader_next(&reader);)
            visit_objects(&reader.document, search_object, &(struct search){ inventory, file });
        reader_close_quietly(&reader);
    }
    buffer_free(&bytes);
    buffer_free(&content);
}

/* Flux makes a kustomization for a folder that has none, of all that is below it. */
static bool is_deployed_from(const struct renders *renders, struct text folder, const char *path)
{
    bool is_deployed = is_within(path, folder);
    for (size_t i = 0; !is_deployed && i < render_count(renders); i++) {
        const struct render *render = render_at(renders, i);
        is_deployed = is_within(json_string_value(render->recipe->folder), folder) &&
                      render_uses(render, path);
    }
    return is_deployed;
}

void guard_patched_files(struct inventory *inventory)
{
    struct walk all = { .is_quiet = true, .takes_hidden = true };
    layout_walk_searched(&inventory->renders.layout, &all);
    for (size_t i = 0; i < BUFFER_COUNT(&all.files, struct input_file); i++)
        if (BUFFER_ITEMS(&all.files, struct input_file)[i].real_path)
            search_file(inventory, &BUFFER_ITEMS(&all.files, struct input_file)[i]);
    walk_free(&all);

    for (void *at = json_object_iter(inventory->patched_folders); at;
         at = json_object_iter_next(inventory->patched_folders, at)) {
        const struct text folder = text_of(json_object_iter_key(at));
        for (struct manifest_file *file = inventory->files; file->input; file++)
            if (!file->why_no_fix &&
                is_deployed_from(&inventory->renders, folder, file->input->real_path))
                file->why_no_fix = "Flux or Argo CD deploys it with patches or other images";
    }
}
