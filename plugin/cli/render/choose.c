#include "cli/render/choose.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "cli/util/memory.h"
#include "cli/util/tree.h"

/* What is known of one of the layout's recipes. */
struct candidate {
    const struct input_file *given; /* its file, if that is among the given ones */
    bool is_found;                  /* by a walk */
    bool is_included;
    bool is_chosen;
};

struct chooser {
    struct renders *renders;
    struct choice choice;
    const struct recipe *recipes;
    struct candidate *candidates;
    size_t count;
    json_t *named_folders; /* a set of real paths */
};

bool render_uses(const struct render *render, const char *real_path)
{
    return render->recipe->renderer == HELM
               ? is_within(real_path, tree_text(render->recipe->folder))
               : json_object_get(render->files, real_path) != NULL;
}

/* ---- What a recipe takes in ------------------------------------------------------------------ */

static void add_uses(struct render *render, const struct recipe *recipe)
{
    if (!render->hindrance && recipe->hindrance) {
        render->hindrance = recipe->hindrance;
        render->hindered = recipe;
    }
    tree_set(render->files, tree_text(recipe->file), json_false());
    for (size_t i = 0; i < json_array_size(recipe->resources); i++)
        tree_set(render->files, tree_text(json_array_get(recipe->resources, i)), json_true());
    for (size_t i = 0; i < json_array_size(recipe->inputs); i++)
        if (!tree_get(render->files, tree_text(json_array_get(recipe->inputs, i))))
            tree_set(render->files, tree_text(json_array_get(recipe->inputs, i)), json_false());
}

/* Marks the kustomizations that it includes, at any depth. */
static struct render render_of(const struct chooser *c, const struct recipe *recipe)
{
    struct render render = { recipe, .files = json_object(), .hindered = recipe };
    add_uses(&render, recipe);
    /* The map keeps its order, and so is its own queue. */
    for (void *at = json_object_iter(render.files); at;
         at = json_object_iter_next(render.files, at)) {
        const struct recipe *used =
            layout_find(&c->renders->layout, KUSTOMIZE, text_of(json_object_iter_key(at)));
        if (used) {
            c->candidates[used - c->recipes].is_included = true;
            add_uses(&render, used);
        }
    }
    return render;
}

/* ---- Choosing -------------------------------------------------------------------------------- */

/* What it is needed for, if it was not itself asked for. `most` is the purpose that a given manifest
 * gives it. */
static enum purpose purpose_by_files(const struct chooser *c, const struct render *render,
                                     enum purpose most)
{
    enum purpose purpose = FOR_SURROUNDINGS;
    const struct buffer *files = &c->choice.given->files;
    for (size_t i = 0; i < BUFFER_COUNT(files, struct input_file); i++) {
        const char *path = BUFFER_ITEMS(files, struct input_file)[i].real_path;
        if (path && json_is_true(json_object_get(render->files, path)))
            purpose = most;
        else if (path && most == FOR_GIVEN_FILES && render_uses(render, path))
            return FOR_ALL;
    }
    return purpose;
}

static json_t *name_of(const struct chooser *c, size_t index)
{
    const struct input_file *given = c->candidates[index].given;
    struct buffer name = { 0 };
    if (given)
        buffer_printf(&name, "%.*s", TEXT_ARGS(folder_of_path(text_of(given->path))));
    else
        put_relative_path(&name, json_string_value(c->recipes[index].folder));
    json_t *string = json_string_nocheck(buffer_string(&name));
    buffer_free(&name);
    return string;
}

static void render_release(struct render *render)
{
    json_decref(render->name);
    json_decref(render->files);
    json_decref(render->runtime_classes);
    json_decref(render->namespaces);
    buffer_free(&render->output);
}

/* Takes over `render`. */
static void keep(struct chooser *c, size_t index, struct render render)
{
    c->candidates[index].is_chosen = true;
    render.name = name_of(c, index);
    if (!render.name || !buffer_append(&c->renders->items, &render, sizeof render))
        render_release(&render);
}

static void choose(struct chooser *c, size_t index)
{
    struct render render = render_of(c, &c->recipes[index]);
    render.purpose = c->choice.whole ? purpose_by_files(c, &render, FOR_GIVEN_FILES) : FOR_ALL;
    keep(c, index, render);
}

static bool is_named(const struct chooser *c, size_t index)
{
    const struct input_file *given = c->candidates[index].given;
    return given && !c->choice.whole &&
           (given->is_named || tree_get(c->named_folders, tree_text(c->recipes[index].folder)));
}

static bool is_open(const struct chooser *c, size_t index)
{
    return !c->candidates[index].is_chosen && !c->recipes[index].is_part;
}

static bool is_open_and_found(const struct chooser *c, size_t index)
{
    return is_open(c, index) && c->candidates[index].is_found;
}

static bool is_chosen(const struct chooser *c, size_t index)
{
    return c->candidates[index].is_chosen;
}

static void mark_included_by(struct chooser *c, bool (*counts)(const struct chooser *, size_t))
{
    for (size_t i = 0; i < c->count; i++)
        if (counts(c, i) && (c->candidates[i].is_chosen || !c->candidates[i].is_included))
            json_decref(render_of(c, &c->recipes[i]).files);
}

static bool is_top(const struct chooser *c, size_t index)
{
    return !c->candidates[index].is_included && !c->recipes[index].is_subchart;
}

/* Of those that were found: each that is named, or that none of them includes. */
static void choose_tops(struct chooser *c)
{
    mark_included_by(c, is_open_and_found);
    for (size_t i = 0; i < c->count; i++)
        if (is_open_and_found(c, i) && (is_named(c, i) || is_top(c, i)))
            choose(c, i);

    /* What is in a cycle is included, but by none of those. Its render will say so. */
    for (size_t i = 0; i < c->count; i++)
        c->candidates[i].is_included = false;
    mark_included_by(c, is_chosen);
    for (size_t i = 0; i < c->count; i++)
        if (is_open_and_found(c, i) && is_top(c, i))
            choose(c, i);
}

static bool is_overlay(const struct chooser *c, const struct recipe *recipe)
{
    for (size_t i = 0; i < json_array_size(recipe->resources); i++) {
        const struct recipe *used = layout_find(&c->renders->layout, KUSTOMIZE,
                                                tree_text(json_array_get(recipe->resources, i)));
        if (used && !used->is_part)
            return true;
    }
    return false;
}

/* Any may be deployed though another builds on it, as staging is under prod. */
static void choose_witnesses(struct chooser *c)
{
    mark_included_by(c, is_open);
    for (size_t i = 0; i < c->count; i++) {
        if (!is_open(c, i) || c->recipes[i].is_subchart)
            continue;
        struct render render = render_of(c, &c->recipes[i]);
        render.purpose = purpose_by_files(c, &render, FOR_FIX);
        render.is_bare_base = !is_top(c, i) && !is_overlay(c, &c->recipes[i]);
        if (render.purpose != FOR_FIX)
            render.purpose = FOR_DEPLOYERS;
        if (render.purpose == FOR_FIX || is_top(c, i))
            keep(c, i, render);
        else
            render_release(&render);
    }
}

static void mark_found(struct chooser *c, const struct walk *walk)
{
    for (size_t i = 0; i < BUFFER_COUNT(&walk->files, struct input_file); i++) {
        const struct input_file *file = &BUFFER_ITEMS(&walk->files, struct input_file)[i];
        const struct recipe *recipe = layout_recipe_in(&c->renders->layout, file);
        if (!recipe || layout_role(&c->renders->layout, file) != ROLE_RECIPE ||
            memory_has_run_out())
            continue;
        c->candidates[recipe - c->recipes].is_found = true;
        if (walk == c->choice.given)
            c->candidates[recipe - c->recipes].given = file;
    }
}

/* ---- Looking around -------------------------------------------------------------------------- */

static void note_path(struct chooser *c, const char *path)
{
    char real_path[PATH_MAX];
    struct stat status;
    if (strcmp(path, "-") == 0 || !realpath(path, real_path) || stat(real_path, &status) != 0)
        return;
    if (S_ISDIR(status.st_mode))
        tree_set(c->named_folders, text_of(real_path), json_true());
    else
        real_path[folder_of_path(text_of(real_path)).len] = '\0';
    cut_to_work_tree(real_path);
    tree_set(c->renders->trees, text_of(real_path), json_true());
    if (c->choice.whole || c->choice.will_fix)
        layout_search(&c->renders->layout, path);
}

void renders_choose(struct renders *renders, struct choice choice)
{
    struct layout *layout = &renders->layout;
    *renders = (struct renders){ layout_new(), json_object(), .is_of_whole_tree = choice.whole };
    struct chooser c = { renders, choice, .named_folders = json_object() };
    layout_survey(layout, choice.given);
    for (size_t i = 0; i < choice.paths.count; i++)
        note_path(&c, choice.paths.items[i]);
    if (choice.whole) {
        layout_walk_searched(layout, choice.whole);
        layout_survey(layout, choice.whole);
    }

    c.recipes = BUFFER_ITEMS(&layout->recipes, struct recipe);
    c.count = BUFFER_COUNT(&layout->recipes, struct recipe);
    c.candidates = calloc(c.count + 1, sizeof *c.candidates);
    if (c.candidates && !memory_has_run_out()) {
        mark_found(&c, choice.given);
        if (choice.whole)
            mark_found(&c, choice.whole);
        choose_tops(&c);
        if (choice.will_fix)
            choose_witnesses(&c);
    }
    free(c.candidates);
    json_decref(c.named_folders);
}

void renders_free(struct renders *renders)
{
    for (size_t i = 0; i < render_count(renders); i++)
        render_release(render_at(renders, i));
    buffer_free(&renders->items);
    json_decref(renders->trees);
    layout_free(&renders->layout);
}
