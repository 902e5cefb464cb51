#include "cli/inventory/collect.h"

#include <stdlib.h>

#include "cli/inventory/built.h"
#include "cli/inventory/owners.h"
#include "cli/inventory/placement.h"
#include "cli/inventory/workload_reader.h"
#include "cli/render/choose.h"
#include "cli/util/memory.h"
#include "cli/util/terminal.h"

/* ---- The given files ------------------------------------------------------------------------- */

static void note_file(struct manifest_file *file, enum role role)
{
    static const char *const reasons[] = {
        [ROLE_UNSURE] = "it may be a patch of a kustomization that cannot be read",
        [ROLE_PATCH] = "a kustomization names it as a patch, or as another input",
        [ROLE_TEMPLATE] = "it is a Helm chart's template",
        [ROLE_RECIPE] = "it is not known which file the workload is written in",
    };

    const char *path = file->input->real_path;
    file->why_no_fix = path && stat(path, &file->status) == 0 ? reasons[role] : "it is a stream";
}

/* Whether it is seen only as built. A chart's folder may hold plain manifests too. */
static bool is_rendered_with(const struct renders *renders, const struct input_file *file,
                             enum role role, enum purpose least)
{
    for (size_t i = 0; file->real_path && i < render_count(renders); i++) {
        const struct render *render = render_at(renders, i);
        if (render->purpose >= least && render_uses(render, file->real_path) &&
            (render->recipe->renderer == KUSTOMIZE || role == ROLE_TEMPLATE))
            return true;
    }
    return false;
}

static void read_file(struct inventory *inventory, struct manifest_file *file, bool will_edit)
{
    const size_t unreadable = inventory->walk.unreadable;
    walk_read(&inventory->walk, file->input, add_to_inventory,
              &(struct object_reading){ inventory, file, will_edit });
    if (inventory->walk.unreadable > unreadable)
        file->why_no_fix = PARTLY_UNREADABLE_OBSTACLE;
}

static void read_if_manifest(struct inventory *inventory, struct manifest_file *file, bool will_fix)
{
    const enum role role = layout_role(&inventory->renders.layout, file->input);
    note_file(file, role);
    if (role == ROLE_RECIPE ||
        is_rendered_with(&inventory->renders, file->input, role, FOR_GIVEN_FILES))
        return;
    if (!file->input->is_named && role >= ROLE_PATCH)
        ++*(role == ROLE_PATCH ? &inventory->patches : &inventory->templates);
    else
        read_file(inventory, file, will_fix);
}

/* ---- The rest of the work tree --------------------------------------------------------------- */

static void read_the_rest(struct inventory *inventory, const struct walk *whole)
{
    for (size_t i = 0; i < BUFFER_COUNT(&whole->files, struct input_file); i++) {
        const struct input_file *input = &BUFFER_ITEMS(&whole->files, struct input_file)[i];
        const enum role role = layout_role(&inventory->renders.layout, input);
        if (!input->real_path || json_object_get(inventory->walk.seen, input->real_path) ||
            role >= ROLE_PATCH ||
            is_rendered_with(&inventory->renders, input, role, FOR_SURROUNDINGS))
            continue;
        read_surroundings(inventory, &(struct manifest_file){ input });
    }
    add_renders(inventory, true, false);
}

/* ---- All of it ------------------------------------------------------------------------------- */

static bool open_inventory(struct inventory *inventory)
{
    const size_t count = BUFFER_COUNT(&inventory->walk.files, struct input_file);
    inventory->files = calloc(count + 1, sizeof *inventory->files);
    for (size_t i = 0; inventory->files && i < count; i++)
        inventory->files[i] =
            (struct manifest_file){ &BUFFER_ITEMS(&inventory->walk.files, struct input_file)[i],
                                    i };
    inventory->other_file_indexes = json_object();
    inventory->runtime_classes = json_object();
    inventory->namespaces = json_object();
    inventory->patched_folders = json_object();
    inventory->pod_makers = json_object();
    inventory->read_kinds = json_object();
    inventory->other_kinds = json_object();
    if (inventory->platforms->needs_nodes || inventory->images || inventory->walk.pages)
        memory_note(inventory->lib->nodes_new_detailed(&inventory->nodes, NULL));
    return inventory->files;
}

static void read_rendered(struct inventory *inventory)
{
    for (struct manifest_file *file = inventory->files; file->input; file++)
        if (file->input->bytes.len > 0)
            read_file(inventory, file, true);
}

/* A cluster's platforms are its Nodes', unless the user gave others. */
static bool read_cluster(struct inventory *inventory)
{
    if (!inventory->files->input || !inventory->nodes)
        return false;
    note_file(inventory->files, ROLE_MANIFEST);
    read_file(inventory, inventory->files, false);
    platforms_prefer_nodes(inventory->platforms, inventory->nodes);
    return !inventory->walk.pages->has_failed;
}

static void read_tree(struct inventory *inventory, struct operands paths,
                      struct collect_options options)
{
    struct walk whole = { .exclude_root = inventory->walk.exclude_root, .is_quiet = true };
    buffer_append(&whole.excludes, inventory->walk.excludes.data, inventory->walk.excludes.len);
    for (size_t i = 0; i < BUFFER_COUNT(&inventory->walk.files, struct input_file); i++)
        BUFFER_ITEMS(&inventory->walk.files, struct input_file)[i].is_named &= !options.as_found;
    renders_choose(&inventory->renders,
                   (struct choice){ paths, &inventory->walk, options.as_found ? &whole : NULL,
                                    options.will_fix });

    for (struct manifest_file *file = inventory->files; file->input && !memory_has_run_out();
         file++)
        read_if_manifest(inventory, file, options.will_fix);
    add_renders(inventory, false, options.will_fix);
    if (workload_count(inventory) > 0 || inventory->platforms->needs_nodes)
        read_the_rest(inventory, &whole);
    sort_by_place(inventory);
    walk_free(&whole);
}

static bool take_nodes(const struct inventory *inventory)
{
    if (inventory->weighing && inventory->nodes) /* So a dump gives what its cluster would. */
        platforms_prefer_nodes(inventory->platforms, inventory->nodes);
    if (may_lack_nodes(inventory) && inventory->lib->nodes_count(inventory->nodes) == 0)
        return complain("--platforms nodes: no Node is in the part of the input that can be read");
    return !inventory->nodes || platforms_take_nodes(inventory->platforms, inventory->nodes);
}

bool load_rendered(struct inventory *inventory, struct operands paths)
{
    if (!walk_paths(&inventory->walk, paths))
        return false;
    walk_load(&inventory->walk);
    return true;
}

bool collect(struct inventory *inventory, struct operands paths, struct collect_options options)
{
    inventory->walk.takes_argo_overrides = true;
    if ((!options.is_rendered && !walk_paths(&inventory->walk, paths)) ||
        !open_inventory(inventory))
        return false;
    if (options.is_rendered)
        read_rendered(inventory);
    else if (!inventory->walk.pages)
        read_tree(inventory, paths, options);
    else if (!read_cluster(inventory))
        return false;
    if (memory_has_run_out() || !owners_resolve(inventory) || !take_nodes(inventory) ||
        !assess_kept_pods(inventory))
        return false;
    dismiss_unfinished_bases(inventory);
    return true;
}
