#include "cli/inventory/patched_files.h"

#include "cli/input/encoding.h"
#include "cli/input/reader.h"
#include "cli/inventory/deployers.h"
#include "cli/render/choose.h"

struct search {
    struct inventory *inventory;
    struct buffer suspects; /* const char *: the real paths of files that may hold a deployer */
    const struct input_file *file; /* that is being searched */
};

static bool search_object(const struct object *object, void *context)
{
    const struct search *search = context;
    note_patched_folders(search->inventory, search->file, object);
    source_recover(object->source);
    return true;
}

/* Faults are passed over, as it may not have been asked for. */
static void search_content(struct search *search, const struct input_file *file,
                           struct text content)
{
    struct reader reader;
    search->file = file;
    for (reader_open_text(&reader, file->path, content); reader_next(&reader);)
        visit_objects(&reader.document, search_object, search);
    reader_close_quietly(&reader);
}

static void search_file(struct search *search, const struct input_file *file)
{
    struct buffer bytes = { 0 }, content = { 0 };
    read_bytes(file->path, &bytes);
    put_decoded(&content, buffer_text(&bytes));
    if (file->real_path && may_hold_deployer(file, buffer_text(&content))) {
        buffer_append(&search->suspects, &file->real_path, sizeof(char *));
        search_content(search, file, buffer_text(&content));
    }
    buffer_free(&bytes);
    buffer_free(&content);
}

/* A chart or an overlay may give a deployer its path and its images. */
static bool may_make_unseen_deployer(const struct render *render, void *context)
{
    const struct buffer *suspects = &((const struct search *)context)->suspects;
    for (size_t i = 0; render->purpose != FOR_ALL && i < BUFFER_COUNT(suspects, char *); i++)
        if (render_uses(render, BUFFER_ITEMS(suspects, const char *)[i]))
            return true;
    return false;
}

static void search_render(struct render *render, struct buffer *output, void *context)
{
    const struct input_file file = { (char *)json_string_value(render->name) };
    if (!render->hindrance)
        search_content(context, &file, buffer_text(output));
}

static void search_work_tree(struct inventory *inventory)
{
    struct search search = { inventory };
    struct walk all = { .is_quiet = true, .takes_hidden = true };
    layout_walk_searched(&inventory->renders.layout, &all);
    for (size_t i = 0; i < BUFFER_COUNT(&all.files, struct input_file); i++)
        search_file(&search, &BUFFER_ITEMS(&all.files, struct input_file)[i]);
    renders_run(&inventory->renders, may_make_unseen_deployer, search_render, &search);
    buffer_free(&search.suspects);
    walk_free(&all);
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
    search_work_tree(inventory);
    for (void *at = json_object_iter(inventory->patched_folders); at;
         at = json_object_iter_next(inventory->patched_folders, at)) {
        const struct text folder = text_of(json_object_iter_key(at));
        for (struct manifest_file *file = inventory->files; file->input; file++)
            if (!file->why_no_fix &&
                is_deployed_from(&inventory->renders, folder, file->input->real_path))
                file->why_no_fix =
                    "Flux or Argo CD deploys it with patches or images that were not judged";
    }
}
