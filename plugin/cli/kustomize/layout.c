#include "cli/kustomize/layout.h"

#include <fts.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/kustomize/path.h"
#include "cli/util/memory.h"
#include "cli/util/tree.h"

static bool exists(char path[PATH_MAX], struct text folder, const char *name)
{
    return path_join(path, folder, text_of(name)) && access(path, F_OK) == 0;
}

static enum role add_kustomization(struct layout *layout, struct text folder, const char *path)
{
    struct kustomization found = kustomization_read(folder, path);
    json_t *index = json_integer((json_int_t)layout_kustomization_count(layout));
    for (size_t i = 0; i < json_array_size(found.patches); i++)
        tree_set(layout->patches, tree_text(json_array_get(found.patches, i)), json_true());
    tree_set(layout->indexes, folder, index);
    if (!buffer_append(&layout->kustomizations, &found, sizeof found))
        kustomization_free(&found);
    return found.is_unreadable ? ROLE_UNSURE : ROLE_MANIFEST;
}

bool layout_find(const struct layout *layout, struct text folder, size_t *index)
{
    const json_t *found = tree_get(layout->indexes, folder);
    *index = (size_t)json_integer_value(found);
    return found;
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

    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (exists(path, folder, names[i]))
            return add_kustomization(layout, folder, path);
    return ROLE_MANIFEST;
}

static enum role role_of_folder(struct layout *layout, struct text folder)
{
    const json_t *known = tree_get(layout->folders, folder);
    if (known)
        return (enum role)json_integer_value(known);
    enum role role = study_folder(layout, folder);
    tree_set(layout->folders, folder, json_integer(role));
    return role;
}

static enum role role_of_folders(struct layout *layout, const char *path)
{
    enum role strongest = ROLE_MANIFEST;
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        enum role role = role_of_folder(layout, (struct text){ path, (size_t)(slash - path) });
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

/* Studies the folders that kustomizations use, from that one on. */
static void follow_resources(struct layout *layout, size_t index)
{
    for (; index < layout_kustomization_count(layout); index++) {
        const json_t *resources = layout_kustomization(layout, index)->resources;
        for (size_t i = 0; i < json_array_size(resources); i++)
            role_of_folder(layout, tree_text(json_array_get(resources, i)));
    }
}

struct layout layout_survey(const struct walk *walk)
{
    struct layout layout = { json_object(), json_object(), json_object(), json_object() };
    for (size_t i = 0; i < BUFFER_COUNT(&walk->files, struct input_file); i++)
        layout_role(&layout, &BUFFER_ITEMS(&walk->files, struct input_file)[i]);
    follow_resources(&layout, 0);
    return layout;
}

static void cut_to_work_tree(const struct layout *layout, char *real_path)
{
    char path[PATH_MAX];
    size_t end = strlen(real_path), index;
    for (size_t len = end; len > 0; len--) {
        if (real_path[len] && real_path[len] != '/')
            continue;
        struct text folder = { real_path, len };
        if (exists(path, folder, ".git")) {
            end = len;
            break;
        }
        size_t above = (size_t)((const char *)memrchr(real_path, '/', len) - real_path);
        if (above > 0 && layout_find(layout, folder, &index))
            end = above;
    }
    real_path[end] = '\0';
}

void layout_search(struct layout *layout, const char *path)
{
    char root[PATH_MAX];
    size_t known = layout_kustomization_count(layout);
    if (!realpath(path, root))
        return;
    cut_to_work_tree(layout, root);
    if (json_object_get(layout->searched, root))
        return;
    tree_set(layout->searched, text_of(root), json_true());

    FTS *tree = fts_open((char *[]){ root, NULL }, FTS_PHYSICAL | FTS_NOCHDIR | FTS_NOSTAT, NULL);
    if (!tree)
        memory_note(OSFILTER_ERROR_MEMORY);
    for (FTSENT *entry; tree && (entry = fts_read(tree));) {
        if (entry->fts_info != FTS_D)
            continue;
        if (entry->fts_level > 0 &&
            (strcmp(entry->fts_name, ".git") == 0 || strcmp(entry->fts_name, "node_modules") == 0))
            fts_set(tree, entry, FTS_SKIP);
        else
            role_of_folder(layout, text_of(entry->fts_path));
    }
    if (tree)
        fts_close(tree);
    follow_resources(layout, known);
}

void layout_free(struct layout *layout)
{
    json_decref(layout->folders);
    json_decref(layout->patches);
    json_decref(layout->searched);
    json_decref(layout->indexes);
    for (size_t i = 0; i < layout_kustomization_count(layout); i++)
        kustomization_free(&BUFFER_ITEMS(&layout->kustomizations, struct kustomization)[i]);
    buffer_free(&layout->kustomizations);
}
