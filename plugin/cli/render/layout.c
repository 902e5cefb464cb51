#include "cli/render/layout.h"

#include <fts.h>
#include <stdlib.h>

#include "cli/util/memory.h"
#include "cli/util/tree.h"

static const struct {
    const char *name;
    enum renderer renderer;
} recipe_files[] = {
    { "kustomization.yaml", KUSTOMIZE },
    { "kustomization.yml", KUSTOMIZE },
    { "Kustomization", KUSTOMIZE },
    { "Chart.yaml", HELM },
};

struct layout layout_new(void)
{
    return (struct layout){
        json_object(), json_object(), json_object(), { json_object(), json_object() }
    };
}

const struct recipe *layout_find(const struct layout *layout, enum renderer renderer,
                                 struct text folder)
{
    const json_t *index = tree_get(layout->indexes[renderer], folder);
    return index ? &BUFFER_ITEMS(&layout->recipes, struct recipe)[json_integer_value(index)] : NULL;
}

/* Whether it is the folder of that name in a chart. */
static bool is_charts_own(struct text folder, const char *slash_and_name)
{
    char path[PATH_MAX];
    const struct text parent = folder_of_path(folder);
    return folder.len > parent.len &&
           text_is((struct text){ folder.data + parent.len, folder.len - parent.len },
                   slash_and_name) &&
           path_exists(path, parent, "Chart.yaml");
}

static void add_recipe(struct layout *layout, enum renderer renderer, struct text folder,
                       const char *path)
{
    struct recipe recipe = { renderer, json_stringn_nocheck(folder.data, folder.len),
                             json_string_nocheck(path) };
    const size_t index = BUFFER_COUNT(&layout->recipes, struct recipe);
    if (!recipe.folder || !recipe.file || !buffer_reserve(&layout->recipes, sizeof recipe)) {
        recipe_release(&recipe);
        return;
    }
    (renderer == HELM ? chart_read : kustomization_read)(&recipe);
    recipe.is_subchart = renderer == HELM && is_charts_own(folder_of_path(folder), "/charts");
    for (size_t i = 0; i < json_array_size(recipe.inputs); i++)
        tree_set(layout->inputs, tree_text(json_array_get(recipe.inputs, i)), json_true());
    buffer_append(&layout->recipes, &recipe, sizeof recipe);
    tree_set(layout->indexes[renderer], folder, json_integer((json_int_t)index));
}

static enum role study_folder(struct layout *layout, struct text folder)
{
    char path[PATH_MAX];
    for (size_t i = 0; i < COUNT_OF(recipe_files); i++)
        if (path_exists(path, folder, recipe_files[i].name) &&
            !layout_find(layout, recipe_files[i].renderer, folder))
            add_recipe(layout, recipe_files[i].renderer, folder, path);

    if (is_charts_own(folder, "/templates"))
        return ROLE_TEMPLATE;
    const struct recipe *kustomization = layout_find(layout, KUSTOMIZE, folder);
    return kustomization && kustomization->hindrance == IS_UNREADABLE ? ROLE_UNSURE : ROLE_MANIFEST;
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

/* By the folder that it was found in, as the file itself may be a link. */
static const struct recipe *recipe_beside(struct layout *layout, enum renderer renderer,
                                          const char *path)
{
    char folder[PATH_MAX], real_path[PATH_MAX];
    if (!path_join(folder, folder_of_path(text_of(path)), text_of("")) ||
        !realpath(folder, real_path))
        return NULL;
    role_of_folder(layout, text_of(real_path));
    return layout_find(layout, renderer, text_of(real_path));
}

const struct recipe *layout_recipe_in(struct layout *layout, const struct input_file *file)
{
    for (size_t i = 0; file->real_path && i < COUNT_OF(recipe_files); i++)
        if (strcmp(name_in_path(file->path), recipe_files[i].name) == 0)
            return recipe_beside(layout, recipe_files[i].renderer, file->path);
    return NULL;
}

enum role layout_role(struct layout *layout, const struct input_file *file)
{
    if (!file->real_path)
        return ROLE_MANIFEST;
    const enum role role = role_of_folders(layout, file->real_path);
    if (role == ROLE_TEMPLATE)
        return role;
    if (layout_recipe_in(layout, file) || (strcmp(name_in_path(file->path), "values.yaml") == 0 &&
                                           recipe_beside(layout, HELM, file->path)))
        return ROLE_RECIPE;
    return role < ROLE_PATCH && json_object_get(layout->inputs, file->real_path) ? ROLE_PATCH
                                                                                 : role;
}

/* Studies the folders that recipes use, from that one on. */
static void follow_resources(struct layout *layout, size_t index)
{
    for (; index < BUFFER_COUNT(&layout->recipes, struct recipe); index++) {
        const json_t *resources = BUFFER_ITEMS(&layout->recipes, struct recipe)[index].resources;
        for (size_t i = 0; i < json_array_size(resources); i++)
            role_of_folder(layout, tree_text(json_array_get(resources, i)));
    }
}

void layout_survey(struct layout *layout, const struct walk *walk)
{
    const size_t known = BUFFER_COUNT(&layout->recipes, struct recipe);
    for (size_t i = 0; i < BUFFER_COUNT(&walk->files, struct input_file); i++)
        layout_role(layout, &BUFFER_ITEMS(&walk->files, struct input_file)[i]);
    follow_resources(layout, known);
}

static void cut_to_above_recipes(const struct layout *layout, char *path)
{
    size_t end = strlen(path);
    for (struct text folder = text_of(path); folder.len > 0; folder = folder_of_path(folder))
        if (folder_of_path(folder).len > 0 && layout_find(layout, KUSTOMIZE, folder))
            end = folder_of_path(folder).len;
    path[end] = '\0';
}

void layout_search(struct layout *layout, const char *path)
{
    char root[PATH_MAX];
    const size_t known = BUFFER_COUNT(&layout->recipes, struct recipe);
    if (!realpath(path, root))
        return;
    if (!cut_to_work_tree(root))
        cut_to_above_recipes(layout, root);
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

void layout_walk_searched(const struct layout *layout, struct walk *walk)
{
    struct buffer roots = { 0 };
    for (void *at = json_object_iter(layout->searched); at;
         at = json_object_iter_next(layout->searched, at))
        buffer_append(&roots, &(const char *){ json_object_iter_key(at) }, sizeof(char *));
    walk_paths(walk,
               (struct operands){ BUFFER_ITEMS(&roots, char *), BUFFER_COUNT(&roots, char *) });
    buffer_free(&roots);
}

void layout_free(struct layout *layout)
{
    json_decref(layout->folders);
    json_decref(layout->inputs);
    json_decref(layout->searched);
    for (size_t i = 0; i < RENDERERS; i++)
        json_decref(layout->indexes[i]);
    for (size_t i = 0; i < BUFFER_COUNT(&layout->recipes, struct recipe); i++)
        recipe_release(&BUFFER_ITEMS(&layout->recipes, struct recipe)[i]);
    buffer_free(&layout->recipes);
}
