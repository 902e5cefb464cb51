#include "cli/check/layout.h"

#include <fts.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/check/kustomization.h"
#include "cli/check/path.h"
#include "cli/util/tree.h"

static bool exists(char path[PATH_MAX], struct text folder, const char *name)
{
    return path_join(path, folder, text_of(name)) && access(path, F_OK) == 0;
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
        if (exists(path, folder, names[i]) && !kustomization_read(layout, folder, path))
            role = ROLE_UNSURE;
    return role;
}

static enum role role_of_folder(struct layout *layout, struct text folder)
{
    const json_t *known = tree_get(layout->folders, folder);
    if (known)
        return (enum role)json_integer_value(known);
    enum role role = study_folder(layout, folder);
    layout->failed |= !tree_set(layout->folders, folder, json_integer(role));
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

struct layout layout_survey(struct inventory *inventory)
{
    const struct buffer *files = &inventory->walk.files;
    struct layout layout = { inventory, json_object(), json_object(), json_object() };
    for (size_t i = 0; i < BUFFER_COUNT(files, struct input_file); i++)
        layout_role(&layout, &BUFFER_ITEMS(files, struct input_file)[i]);
    return layout;
}

static void cut_to_work_tree(char *real_path)
{
    char path[PATH_MAX];
    for (size_t len = strlen(real_path); len > 0; len--) {
        if ((!real_path[len] || real_path[len] == '/') &&
            exists(path, (struct text){ real_path, len }, ".git")) {
            real_path[len] = '\0';
            return;
        }
    }
}

void layout_search(struct layout *layout, const char *path)
{
    char root[PATH_MAX];
    if (!realpath(path, root))
        return;
    cut_to_work_tree(root);
    if (json_object_get(layout->searched, root))
        return;
    layout->failed |= !tree_set(layout->searched, text_of(root), json_true());

    FTS *tree = fts_open((char *[]){ root, NULL }, FTS_PHYSICAL | FTS_NOCHDIR | FTS_NOSTAT, NULL);
    layout->failed |= !tree;
    for (FTSENT *entry; tree && (entry = fts_read(tree));) {
        if (entry->fts_info != FTS_D)
            continue;
        if (entry->fts_level > 0 && is_unvisited_name(entry->fts_name))
            fts_set(tree, entry, FTS_SKIP);
        else
            role_of_folder(layout, text_of(entry->fts_path));
    }
    if (tree)
        fts_close(tree);
}

void layout_free(struct layout *layout)
{
    json_decref(layout->folders);
    json_decref(layout->patches);
    json_decref(layout->searched);
}
