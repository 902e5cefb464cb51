#include "cli/inventory/collect.h"

#include <stdlib.h>

#include "cli/inventory/overlays.h"
#include "cli/inventory/owners.h"
#include "cli/inventory/placement.h"
#include "cli/inventory/workload_reader.h"
#include "cli/kustomize/layout.h"
#include "cli/util/memory.h"
#include "cli/util/terminal.h"

static void read_file(struct object_reading *reading, enum role role)
{
    static const char *const reasons[] = {
        [ROLE_UNSURE] = "it may be a patch of a kustomization that cannot be read",
        [ROLE_PATCH] = "a kustomization names it as a patch",
        [ROLE_TEMPLATE] = "it is a Helm chart's template",
    };

    struct inventory *inventory = reading->inventory;
    struct manifest_file *file = reading->file;
    if (!file->input->is_named && role >= ROLE_PATCH) {
        ++*(role == ROLE_PATCH ? &inventory->patches : &inventory->templates);
        return;
    }
    if (file->input->real_path && stat(file->input->real_path, &file->status) == 0) {
        file->why_no_fix = reasons[role];
    } else {
        file->why_no_fix = "it is a stream";
    }

    size_t unreadable = inventory->walk.unreadable;
    walk_read(&inventory->walk, file->input, add_to_inventory, reading);
    if (inventory->walk.unreadable > unreadable)
        file->why_no_fix = "part of it cannot be read";
}

static bool take_nodes(const struct inventory *inventory)
{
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
    if (!options.is_rendered && !walk_paths(&inventory->walk, paths))
        return false;
    struct input_file *inputs = BUFFER_ITEMS(&inventory->walk.files, struct input_file);
    size_t count = BUFFER_COUNT(&inventory->walk.files, struct input_file);
    inventory->files = calloc(count + 1, sizeof *inventory->files);
    inventory->runtime_classes = json_object();
    inventory->namespaces = json_object();
    inventory->pod_makers = json_object();
    inventory->read_kinds = json_object();
    inventory->other_kinds = json_object();
    if (inventory->platforms && (inventory->platforms->needs_nodes || inventory->images))
        memory_note(inventory->lib->nodes_new_whole(&inventory->nodes, NULL));

    struct layout layout = { 0 };
    if (!options.is_rendered)
        layout = layout_survey(&inventory->walk);
    for (size_t i = 0; (options.as_found || options.will_fix) && i < paths.count; i++)
        layout_search(&layout, paths.items[i]);

    for (size_t i = 0; inventory->files && i < count; i++) {
        inputs[i].is_named &= !options.as_found;
        inventory->files[i].input = &inputs[i];
        struct object_reading reading = { inventory, &inventory->files[i],
                                          options.wants_kustomize_origin,
                                          options.will_fix || options.is_rendered };
        if (!options.is_rendered)
            read_file(&reading, layout_role(&layout, &inputs[i]));
        else if (inputs[i].bytes.len > 0)
            read_file(&reading, ROLE_MANIFEST);
    }

    bool is_fine = !memory_has_run_out() && owners_resolve(inventory) && take_nodes(inventory) &&
                   assess_kept_pods(inventory) &&
                   consult_overlays(inventory, &layout, options.will_fix);
    layout_free(&layout);
    return is_fine;
}
