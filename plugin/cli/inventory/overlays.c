#include "cli/inventory/overlays.h"

#include <stdlib.h>
#include <unistd.h>

#include "cli/inventory/collect.h"
#include "cli/inventory/findings.h"
#include "cli/kustomize/build.h"
#include "cli/util/memory.h"
#include "cli/util/terminal.h"
#include "cli/util/tree.h"

#define PIN_ADVICE \
    "; pin each overlay instead, with the same flags: kustomize build FOLDER | osfilter pin"

/* What has been found out about one kustomization. */
struct overlay {
    bool uses_file_to_fix;
    bool may_place_own_file;
    bool has_blocked_files;
    bool is_searched;
    const json_t *why_no_build; /* its own, or that of one which it uses */
};

struct consultation {
    struct inventory *inventory;
    const struct layout *layout;
    struct overlay *overlays; /* one for each of the layout's kustomizations */
    json_t *users; /* a file's or a folder's real path, to the kustomizations that list it */
    json_t *first_workloads; /* a file's real path, to the index of its first */
    size_t *last_built_in;   /* for each workload, 1 + the index of that kustomization */
};

static const char *folder_of(const struct consultation *c, size_t index)
{
    return json_string_value(layout_kustomization(c->layout, index)->folder);
}

static const char *resource_of(const struct consultation *c, size_t index, size_t resource)
{
    return json_string_value(
        json_array_get(layout_kustomization(c->layout, index)->resources, resource));
}

static struct file_workloads workloads_in(const struct consultation *c, const char *real_path)
{
    const json_t *first = json_object_get(c->first_workloads, real_path);
    size_t index = (size_t)json_integer_value(first);
    return first ? next_file(c->inventory, &index) : (struct file_workloads){ 0 };
}

static bool is_below(const char *path, const char *folder)
{
    return text_starts_with(text_of(path), folder) && path[strlen(folder)] == '/';
}

/* From the working folder, if it lies below that. */
static const char *shown(const char *path)
{
    char here[PATH_MAX];
    if (!getcwd(here, sizeof here))
        return path;
    return is_below(path, here) ? path + strlen(here) + 1 : strcmp(path, here) == 0 ? "." : path;
}

/* ---- Which overlays must be built ------------------------------------------------------------ */

static bool index_users(struct consultation *c)
{
    for (size_t i = 0; i < layout_kustomization_count(c->layout); i++) {
        const char *path;
        for (size_t j = 0; (path = resource_of(c, i, j)); j++) {
            if (!json_object_get(c->users, path))
                json_object_set_new_nocheck(c->users, path, json_array());
            if (json_array_append_new(json_object_get(c->users, path),
                                      json_integer((json_int_t)i)) != 0)
                return false;
        }
    }
    return true;
}

/* NOLINTNEXTLINE(misc-no-recursion): meets each kustomization once */
static void mark_users(struct consultation *c, const char *real_path)
{
    const json_t *users = json_object_get(c->users, real_path);
    for (size_t i = 0; i < json_array_size(users); i++) {
        size_t user = (size_t)json_integer_value(json_array_get(users, i));
        if (!c->overlays[user].uses_file_to_fix) {
            c->overlays[user].uses_file_to_fix = true;
            mark_users(c, folder_of(c, user));
        }
    }
}

/* A base may be applied without its overlay, but no file without the kustomization above it. */
static void mark_kustomizations_above(struct consultation *c, const char *real_path)
{
    size_t index;
    for (const char *slash = strchr(real_path, '/'); slash; slash = strchr(slash + 1, '/'))
        if (layout_find(c->layout, (struct text){ real_path, (size_t)(slash - real_path) }, &index))
            c->overlays[index].may_place_own_file = true;
}

static bool mark_overlays(struct consultation *c, bool will_fix)
{
    for (size_t index = 0; index < workload_count(c->inventory);) {
        json_int_t first = (json_int_t)index;
        struct file_workloads all = next_file(c->inventory, &index);
        const struct input_file *file = all.first->file->input;
        if (!file->real_path || !json_object_get(c->users, file->real_path))
            continue;
        bool has_finding = false, needs_fix = false;
        for (const struct workload *workload = all.first; workload < all.end; workload++) {
            has_finding |= has_placement_finding(workload);
            needs_fix |= !workload->is_custom && selector_key_set(selector_to_fix(workload));
        }
        if (has_finding && !file->is_named)
            mark_kustomizations_above(c, file->real_path);
        if (needs_fix && will_fix)
            mark_users(c, file->real_path);
        if (json_object_set_new_nocheck(c->first_workloads, file->real_path, json_integer(first)) !=
            0)
            return false;
    }
    return true;
}

static bool needs_build(const struct consultation *c, size_t index)
{
    const struct kustomization *k = layout_kustomization(c->layout, index);
    const struct overlay *overlay = &c->overlays[index];
    /* It may move a workload to a namespace that selects nodes. */
    const bool may_change_file =
        k->has_other_effects || k->changes_images || json_object_size(c->inventory->namespaces) > 0;
    /* A component is built as part of those that use it. */
    return !k->is_component && ((overlay->uses_file_to_fix && may_change_file) ||
                                (overlay->may_place_own_file && k->has_other_effects));
}

/* NOLINTNEXTLINE(misc-no-recursion): meets each kustomization once */
static const json_t *why_no_build(struct consultation *c, size_t index)
{
    struct overlay *overlay = &c->overlays[index];
    if (overlay->is_searched)
        return overlay->why_no_build;
    overlay->is_searched = true;
    overlay->why_no_build = layout_kustomization(c->layout, index)->why_no_build;
    const char *path;
    for (size_t i = 0, used; !overlay->why_no_build && (path = resource_of(c, index, i)); i++)
        if (layout_find(c->layout, text_of(path), &used))
            overlay->why_no_build = why_no_build(c, used);
    return overlay->why_no_build;
}

/* ---- What comes of a build ------------------------------------------------------------------- */

/* NOLINTNEXTLINE(misc-no-recursion): meets each kustomization once */
static void block_files(struct consultation *c, size_t index, struct pooled obstacle)
{
    if (c->overlays[index].has_blocked_files)
        return;
    c->overlays[index].has_blocked_files = true;
    const char *path;
    for (size_t i = 0, used; (path = resource_of(c, index, i)); i++) {
        struct file_workloads all = workloads_in(c, path);
        for (struct workload *workload = all.first; workload < all.end; workload++)
            workload->overlay_obstacle = obstacle;
        if (layout_find(c->layout, text_of(path), &used))
            block_files(c, used, obstacle);
    }
}

static void give_up(struct consultation *c, size_t index, const char *why)
{
    const char *folder = shown(folder_of(c, index));
    if (c->overlays[index].uses_file_to_fix)
        block_files(c, index,
                    pool_printf(c->inventory,
                                "the overlay %s uses it, and cannot be built (%s)" PIN_ADVICE,
                                folder, why));
    else
        inform("%s: its files are judged without its patches, as it cannot be built (%s)", folder,
               why);
}

struct built_workload {
    const struct inventory *inventory;
    const struct workload *workload;
    struct file_workloads sources; /* those of the file that it came from */
    struct workload *source;       /* the likeliest of them, or NULL */
};

/* An overlay may put a prefix and a suffix on a name. */
static bool may_come_from(const struct consultation *c, const struct built_workload *built,
                          const struct workload *source)
{
    struct text name = pooled_text(built->inventory, built->workload->self.name);
    struct text part = pooled_text(c->inventory, source->self.name);
    return text_equal(pooled_text(built->inventory, built->workload->self.kind),
                      pooled_text(c->inventory, source->self.kind)) &&
           text_equal(pooled_text(built->inventory, built->workload->pod_path),
                      pooled_text(c->inventory, source->pod_path)) &&
           memmem(name.data, name.len, part.data, part.len);
}

static size_t *last_built_in(const struct consultation *c, const struct workload *workload)
{
    return &c->last_built_in[workload - workload_at(c->inventory, 0)];
}

static void find_source(struct consultation *c, size_t index, struct built_workload *built)
{
    for (struct workload *source = built->sources.first; source < built->sources.end; source++)
        if (may_come_from(c, built, source) &&
            (!built->source || source->self.name.len > built->source->self.name.len))
            built->source = source;
    if (built->source)
        *last_built_in(c, built->source) = index + 1;
}

/* What the base's selector would harm in the built workload: "OS" or "architecture"; or NULL. */
static const char *difference_from(const struct workload *source,
                                   const struct built_workload *built)
{
    const osfilter_assessment *result = built->workload->placement.assessment;
    const struct selector ours = selector_to_fix(source), theirs = selector_to_fix(built->workload);
    const osfilter_systems their_systems =
        theirs.values[SELECTS_OS].data
            ? system_named(theirs.values[SELECTS_OS])
            : systems_among(built->inventory, built->workload, result->schedulable);
    if (ours.values[SELECTS_OS].data && their_systems != system_named(ours.values[SELECTS_OS]))
        return "OS";
    const osfilter_platform_set needed =
        selector_key_set(theirs) ? result->fix->platforms : result->schedulable;
    if (ours.values[SELECTS_ARCH].data &&
        (!needed || needed & ~source->placement.assessment->fix->platforms))
        return "architecture";
    return NULL;
}

/* Its pod is kept only if it still lacks a selector, and that is when it matters. */
static bool has_other_selector(const struct inventory *inventory, const struct workload *source,
                               const struct built_workload *built)
{
    json_t *before = kept_spec(inventory, source);
    json_t *after = kept_spec(built->inventory, built->workload);
    const json_t *selector = json_object_get(after, "nodeSelector");
    const bool differs = json_object_size(selector) > 0 &&
                         !json_equal(selector, json_object_get(before, "nodeSelector"));
    json_decref(before);
    json_decref(after);
    return differs;
}

/* One that no built workload was traced to may have been renamed, to this one's name. */
static void compare_with_sources(struct consultation *c, size_t index,
                                 const struct built_workload *built)
{
    const bool has_finding = has_placement_finding(built->workload);
    const bool is_unseen = built->workload->placement.unread_images.len > 0;
    for (struct workload *source = built->sources.first; source < built->sources.end; source++) {
        if (source != built->source && *last_built_in(c, source) == index + 1)
            continue;
        const struct input_file *file = source->file->input;
        const char *difference = difference_from(source, built);
        if (source == built->source && has_finding &&
            has_other_selector(c->inventory, source, built))
            source->patching_overlay =
                pool_printf(c->inventory, "the overlay %s", shown(folder_of(c, index)));
        if (source == built->source && !has_finding && !(is_unseen && has_image_finding(source)) &&
            has_placement_finding(source) && !file->is_named &&
            is_below(file->real_path, folder_of(c, index)))
            source->is_placed_by_overlay = true;
        else if (difference && source->overlay_obstacle.len == 0)
            source->overlay_obstacle = pool_printf(
                c->inventory,
                "the overlay %s uses it, and as built would not be given the same %s" PIN_ADVICE,
                shown(folder_of(c, index)), difference);
    }
}

/* Returns why the result is of no use, or NULL. */
static const char *compare_build(struct consultation *c, size_t index,
                                 struct kustomize_build *build)
{
    const struct inventory *base = c->inventory;
    struct inventory result = { base->lib, base->options, base->ignored_rules, base->images };
    const struct collect_options options = { .is_rendered = true, .wants_kustomize_origin = true };
    const struct operands paths = { (char *[]){ build->output }, 1 };
    bool is_read = load_rendered(&result, paths) && collect(&result, paths, options);
    size_t count = workload_count(&result);
    struct built_workload *all = calloc(count + 1, sizeof *all);
    const char *problem =
        !is_read || !all || result.walk.unreadable > 0 ? "what it builds cannot be read" : NULL;

    for (size_t i = 0; !problem && i < count; i++) {
        char real_path[PATH_MAX];
        const struct workload *workload = workload_at(&result, i);
        if (!kustomize_build_origin(build, pooled_text(&result, workload->origin), real_path)) {
            problem = "kubectl does not say which file a workload comes from";
            break;
        }
        all[i] = (struct built_workload){ &result, workload, workloads_in(c, real_path) };
        find_source(c, index, &all[i]);
    }
    for (size_t i = 0; !problem && i < count; i++)
        compare_with_sources(c, index, &all[i]);
    free(all);
    inventory_free(&result);
    return problem;
}

static void consult(struct consultation *c, size_t index)
{
    if (why_no_build(c, index)) {
        give_up(c, index, json_string_value(why_no_build(c, index)));
        return;
    }
    struct kustomize_build build;
    const char *problem = kustomize_build_run(&build, folder_of(c, index))
                              ? compare_build(c, index, &build)
                              : buffer_string(&build.problem);
    if (problem)
        give_up(c, index, problem);
    kustomize_build_close(&build);
}

bool consult_overlays(struct inventory *inventory, const struct layout *layout, bool will_fix)
{
    size_t count = layout_kustomization_count(layout);
    if (count == 0)
        return true;
    struct consultation c = {
        inventory,     layout,        calloc(count, sizeof *c.overlays),
        json_object(), json_object(), calloc(workload_count(inventory) + 1, sizeof *c.last_built_in)
    };
    bool is_fine = c.overlays && c.last_built_in && index_users(&c) && mark_overlays(&c, will_fix);
    for (size_t i = 0; is_fine && i < count; i++) {
        const struct kustomization *k = layout_kustomization(layout, i);
        inventory->has_replaced_images |= k->changes_images;
        if (needs_build(&c, i))
            consult(&c, i);
    }
    free(c.overlays);
    free(c.last_built_in);
    json_decref(c.users);
    json_decref(c.first_workloads);
    return is_fine;
}
