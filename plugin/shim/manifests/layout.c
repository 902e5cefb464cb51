#include "shim/manifests/layout.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "shim/input/reader.h"
#include "shim/tree.h"

/* False if the result would be too long to exist. */
static bool join(char out[PATH_MAX], struct text folder, struct text name)
{
    return snprintf(out, PATH_MAX, "%.*s/%.*s", TEXT_ARGS(folder), TEXT_ARGS(name)) < PATH_MAX;
}

static bool exists(char path[PATH_MAX], struct text folder, const char *name)
{
    return join(path, folder, text_of(name)) && access(path, F_OK) == 0;
}

/* An entry is a path, a mapping with one, or a patch written in place, which names no file. */
static void add_patches(struct layout *layout, struct text folder, struct source *source,
                        struct span list)
{
    struct scanner s;
    struct span entry;
    for (span_elements(&s, source, list); span_next_element(&s, &entry);) {
        struct text name = entry.data[0] == '{' ? span_member_string(source, entry, "path")
                                                : span_string(source, entry);
        char path[PATH_MAX], real_path[PATH_MAX];
        if (join(path, text_starts_with(name, "/") ? text_of("") : folder, name) &&
            realpath(path, real_path))
            layout->failed |= !tree_set(layout->patches, text_of(real_path), json_true());
    }
}

static bool read_kustomization(struct layout *layout, struct text folder, const char *path)
{
    static const char *const fields[] = { "patches", "patchesStrategicMerge", "patchesJson6902" };

    bool is_fine = true;
    struct reader reader;
    for (reader_open(&reader, path); reader_next(&reader);) {
        struct source source;
        source_open(&source, reader.document.json.data, reader.document.json.len);
        for (size_t i = 0; i < COUNT_OF(fields); i++)
            add_patches(layout, folder, &source,
                        span_member(&source, document_root(&reader.document), fields[i]));
        is_fine &= source_close(&source, NULL) == OSFILTER_OK;
    }
    return reader_close_quietly(&reader) && is_fine;
}

static enum role study_folder(struct layout *layout, struct text folder)
{
    static const char *const names[] = { "kustomization.yaml", "kustomization.yml",
                                         "Kustomization" };

    char path[PATH_MAX];
    const char *slash = memrchr(folder.data, '/', folder.len);
    struct text parent = { folder.data, slash ? (size_t)(slash - folder.data) : 0 };
    if (slash && text_is((struct text){ slash, folder.len - parent.len }, "/templates") &&
        exists(path, parent, "Chart.yaml"))
        return ROLE_TEMPLATE;

    enum role role = ROLE_MANIFEST;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (exists(path, folder, names[i]) && !read_kustomization(layout, folder, path))
            role = ROLE_UNSURE;
    return role;
}

static enum role role_of_folders(struct layout *layout, const char *path)
{
    enum role strongest = ROLE_MANIFEST;
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        struct text folder = { path, (size_t)(slash - path) };
        const json_t *known = tree_get(layout->folders, folder);
        enum role role =
            known ? (enum role)json_integer_value(known) : study_folder(layout, folder);
        if (!known)
            layout->failed |= !tree_set(layout->folders, folder, json_integer(role));
        if (role > strongest)
            strongest = role;
    }
    return strongest;
}

enum role layout_role(struct layout *layout, const struct input_file *file)
{
    if (!file->real_path)
        return ROLE_MANIFEST;
    enum role role = role_of_folders(layout, file->real_path);
    return role < ROLE_PATCH && json_object_get(layout->patches, file->real_path) ? ROLE_PATCH
                                                                                  : role;
}

bool layout_survey(struct layout *layout, const struct walk *walk)
{
    *layout = (struct layout){ json_object(), json_object() };
    for (size_t i = 0; i < BUFFER_COUNT(&walk->files, struct input_file); i++)
        layout_role(layout, &BUFFER_ITEMS(&walk->files, struct input_file)[i]);
    return !layout->failed;
}

void layout_free(struct layout *layout)
{
    json_decref(layout->folders);
    json_decref(layout->patches);
}
