/* Where a repository's recipes are, and which of its files are therefore not manifests yet. */
#ifndef CLI_RENDER_LAYOUT_H
#define CLI_RENDER_LAYOUT_H

#include "cli/input/walk.h"
#include "cli/render/path.h"
#include "cli/render/recipe.h"

enum role {
    ROLE_MANIFEST,
    ROLE_UNSURE, /* a kustomization above it cannot be read */
    ROLE_PATCH,  /* or another input of a kustomization */
    ROLE_TEMPLATE,
    ROLE_RECIPE, /* or a chart's default values */
};

struct layout {
    json_t *folders;            /* real path to the role that it gives to all below it */
    json_t *inputs;             /* a set of real paths */
    json_t *searched;           /* the same */
    json_t *indexes[RENDERERS]; /* a folder's real path, to the index of its recipe */
    struct buffer recipes;
};

struct layout layout_new(void);
void layout_free(struct layout *layout);

/* Looks in every folder that holds one of the walk's files, and in all above those: a recipe counts
 * even if it was not given. */
void layout_survey(struct layout *layout, const struct walk *walk);

/* Also looks all through the Git work tree that holds `path`, since a kustomization anywhere may
 * use a file, or name it as its patch. Outside Git that is `path` itself or, if it lies in a
 * recipe's folder, the folder above that. */
void layout_search(struct layout *layout, const char *path);

/* Walks all that has been searched. */
void layout_walk_searched(const struct layout *layout, struct walk *walk);

/* These take a file that was surveyed. */
enum role layout_role(struct layout *layout, const struct input_file *file);
const struct recipe *layout_recipe_in(struct layout *layout, const struct input_file *file);

/* NULL if the folder has none. Those that a known kustomization uses are known too. A recipe lasts
 * until the next survey or search. */
const struct recipe *layout_find(const struct layout *layout, enum renderer renderer,
                                 struct text folder);

#endif
