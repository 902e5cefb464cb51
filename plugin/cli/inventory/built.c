#include "cli/inventory/built.h"

#include <stdlib.h>

#include "cli/inventory/not_rendered.h"
#include "cli/inventory/sources.h"
#include "cli/inventory/workload_reader.h"
#include "cli/util/tree.h"

struct render_reading {
    struct inventory *inventory;
    bool are_surroundings;
    bool will_fix;
    struct render *render;
};

static struct manifest_file *file_of_recipe(struct inventory *inventory,
                                            const struct recipe *recipe)
{
    return file_at_path(inventory, json_string_value(recipe->file));
}

/* Helm's name for a template starts with the chart's name. One in a packed subchart has no file. */
static bool find_template(const struct recipe *chart, struct text name, char real_path[PATH_MAX])
{
    char path[PATH_MAX];
    text_take_part(&name, "/");
    return path_join(path, tree_text(chart->folder), name) && realpath(path, real_path) &&
           is_within(real_path, tree_text(chart->folder)) && is_regular_file(real_path);
}

static bool find_origin(const struct render *render, const struct object *object,
                        char real_path[PATH_MAX])
{
    if (render->recipe->renderer == HELM)
        return find_template(render->recipe, object->document->template, real_path);
    struct source *source = object->source;
    const struct span annotations = member_if_object(source, object->metadata, "annotations"),
                      origin = member_if_object(source, annotations, "config.kubernetes.io/origin");
    return origin.data && render_origin(render, span_string(source, origin), real_path);
}

static bool add_built_object(const struct object *object, void *context)
{
    const struct render_reading *b = context;
    struct inventory *inventory = b->inventory;
    const enum purpose purpose = b->render->purpose;
    char real_path[PATH_MAX];
    const bool has_origin = find_origin(b->render, object, real_path);
    struct object_reading reading = {
        inventory,
        has_origin ? file_at_path(inventory, real_path)
                   : file_of_recipe(inventory, b->render->recipe),
        b->will_fix,
        b->render,
    };
    if (!reading.file)
        return true;

    const bool is_given = has_origin && is_given_file(inventory, reading.file);
    if (purpose == FOR_ALL || (purpose == FOR_GIVEN_FILES && (is_given || !has_origin)))
        reading.is_witness = false;
    else if (purpose == FOR_FIX && is_given)
        reading.is_witness = true;
    else
        return add_surroundings(object, &reading);
    if (has_origin && b->render->recipe->renderer == KUSTOMIZE)
        reading.source = find_source(inventory, reading.file, object);
    return add_to_inventory(object, &reading);
}

static void read_output(struct render_reading *b, const struct buffer *output)
{
    struct walk *walk = &b->inventory->walk;
    const size_t unreadable = walk->unreadable;
    struct buffer label = { 0 };
    buffer_printf(&label, "<built from %s>", json_string_value(b->render->name));
    b->render->runtime_classes = json_object();
    b->render->namespaces = json_object();
    const struct input_file input = { (char *)buffer_string(&label), .bytes = *output };
    walk_read(walk, &input, add_built_object, b);
    if (walk->unreadable > unreadable)
        b->render->hindrance = OUTPUT_IS_UNREADABLE;
    buffer_free(&label);
}

/* Its Namespaces may still forbid a selector in some other file. */
static void read_what_surrounds(struct inventory *inventory, const struct render *render)
{
    for (void *at = json_object_iter(render->files); at;
         at = json_object_iter_next(render->files, at)) {
        const char *path = json_object_iter_key(at);
        struct manifest_file *file =
            json_is_true(json_object_iter_value(at)) && is_regular_file(path)
                ? file_at_path(inventory, path)
                : NULL;
        if (file)
            read_surroundings(inventory, file);
    }
}

static void take_render(struct render *render, struct buffer *output, void *context)
{
    struct render_reading *b = context;
    b->render = render;
    if (render->hindrance) {
        if (render->purpose >= FOR_GIVEN_FILES)
            note_hindered_render(b->inventory, render,
                                 file_of_recipe(b->inventory, render->hindered));
        read_what_surrounds(b->inventory, render);
        return;
    }
    if (output->len > 0)
        read_output(b, output);
    if (b->will_fix && render->purpose >= FOR_FIX && render->recipe->renderer == KUSTOMIZE) {
        render->output = *output;
        *output = (struct buffer){ 0 };
    }
}

static bool is_due(const struct render *render, void *context)
{
    const struct render_reading *b = context;
    return b->are_surroundings ? render->purpose == FOR_SURROUNDINGS : render->purpose >= FOR_FIX;
}

void add_renders(struct inventory *inventory, bool are_surroundings, bool will_fix)
{
    renders_run(&inventory->renders, is_due, take_render,
                &(struct render_reading){ inventory, are_surroundings, will_fix });
}

void dismiss_unfinished_bases(struct inventory *inventory)
{
    for (size_t i = 0; i < render_count(&inventory->renders); i++) {
        struct render *render = render_at(&inventory->renders, i);
        if (!render->is_bare_base)
            continue;
        bool is_unfinished = render->hindrance;
        for (size_t j = 0; j < workload_count(inventory); j++)
            is_unfinished |= workload_at(inventory, j)->render == render &&
                             workload_at(inventory, j)->placement.unread_images.len > 0;
        if (!is_unfinished)
            continue;
        json_object_clear(render->files);
        size_t kept = 0;
        for (size_t j = 0; j < workload_count(inventory); j++)
            if (workload_at(inventory, j)->render != render)
                *workload_at(inventory, kept++) = *workload_at(inventory, j);
        inventory->workloads.len = kept * sizeof(struct workload);
    }
}

static int by_place(const void *one, const void *other)
{
    const struct workload *both[] = { one, other };
    size_t keys[2][6];
    for (size_t i = 0; i < 2; i++) {
        const struct workload *w = both[i];
        const struct site site = site_of(w);
        memcpy(keys[i],
               (size_t[]){ w->file->order, site.document, site.spec_offset, (uintptr_t)w->render,
                           w->document, w->spec_offset },
               sizeof keys[i]);
    }
    for (size_t i = 0; i < COUNT_OF(keys[0]); i++)
        if (keys[0][i] != keys[1][i])
            return keys[0][i] < keys[1][i] ? -1 : 1;
    return 0;
}

void sort_by_place(struct inventory *inventory)
{
    if (render_count(&inventory->renders) > 0 && workload_count(inventory) > 0)
        qsort(workload_at(inventory, 0), workload_count(inventory), sizeof(struct workload),
              by_place);
}
