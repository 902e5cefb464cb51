#include "cli/inventory/deployers.h"

#include <stdlib.h>

#include "cli/input/workload.h"
#include "cli/inventory/not_rendered.h"
#include "cli/render/choose.h"
#include "cli/util/tree.h"

/* ---- Folders --------------------------------------------------------------------------------- */

/* Which repository is meant cannot be told, and every one has a top, so a path that names just that
 * is never taken for ours. */
static bool find_folder(const struct renders *renders, struct text path, bool may_be_top,
                        char folder[PATH_MAX])
{
    char joined[PATH_MAX];
    for (void *at = json_object_iter(renders->trees); at;
         at = json_object_iter_next(renders->trees, at)) {
        const struct text tree = text_of(json_object_iter_key(at));
        if (path_join(joined, tree, path) && realpath(joined, folder) && is_within(folder, tree) &&
            (may_be_top || !text_is(tree, folder)))
            return true;
    }
    return false;
}

/* NULL if it has no recipe, or one that is built only as a part of another. */
static const struct render *render_of_folder(const struct renders *renders, const char *folder)
{
    for (size_t i = 0; i < render_count(renders); i++)
        if (text_is(tree_text(render_at(renders, i)->recipe->folder), folder))
            return render_at(renders, i);
    return NULL;
}

static bool is_judged(const struct inventory *inventory, const char *folder)
{
    const struct renders *renders = &inventory->renders;
    if (layout_find(&renders->layout, KUSTOMIZE, text_of(folder)) ||
        layout_find(&renders->layout, HELM, text_of(folder))) {
        const struct render *render = render_of_folder(renders, folder);
        return render && render->purpose != FOR_FIX;
    }
    bool has_file = renders->is_of_whole_tree;
    for (const struct manifest_file *file = inventory->files; !has_file && file->input; file++)
        has_file = file->input->real_path && is_within(file->input->real_path, text_of(folder));
    return has_file;
}

/* A path with an expression may lead anywhere below the folder that it starts with. */
static void note_patched_folder(struct inventory *inventory, struct text path)
{
    char folder[PATH_MAX];
    struct text rest = path;
    const struct text literal = text_take_part(&rest, "{$");
    const struct text start = literal.len < path.len ? folder_of_path(literal) : path;
    if (find_folder(&inventory->renders, start, literal.len < path.len, folder))
        tree_set(inventory->patched_folders, text_of(folder), json_true());
}

/* ---- Sources --------------------------------------------------------------------------------- */

/* A wrong type is no fault, as an ApplicationSet may have an expression in any place. */
static struct span member_at(struct source *source, struct span value, const char *path)
{
    char key[32];
    for (struct text rest = text_of(path); rest.len > 0;) {
        const struct text part = text_take_part(&rest, ".");
        snprintf(key, sizeof key, "%.*s", TEXT_ARGS(part));
        value = member_if_object(source, value, key);
    }
    return value;
}

static bool is_patched(struct source *source, struct span settings)
{
    static const char *const fields[] = {
        /* Flux's */
        "images", "patches", "components", "patchesStrategicMerge", "patchesJson6902",
        /* Argo CD's */
        "kustomize.images", "kustomize.patches", "kustomize.components", "helm.values",
        "helm.valuesObject", "helm.valueFiles", "helm.parameters", "helm.fileParameters",
        "directory.jsonnet", "plugin"
    };

    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        const struct span value = member_at(source, settings, fields[i]);
        if (value.data && (value.data[0] != '[' || span_has_elements(source, value)))
            return true;
    }
    return false;
}

/* `settings` is a Kustomization's spec, or one of an Application's sources. */
static bool is_source_judged(struct inventory *inventory, struct source *source,
                             struct span settings)
{
    char folder[PATH_MAX];
    const struct span path = member_at(source, settings, "path");
    if (member_at(source, settings, "chart").data)
        return false;
    if (!path.data) /* One with a `ref` only lends its files to the others. */
        return member_at(source, settings, "ref").data;
    if (path.data[0] != '"')
        return false;
    if (!is_patched(source, settings))
        return find_folder(&inventory->renders, span_string(source, path), false, folder) &&
               is_judged(inventory, folder);
    if (!member_at(source, settings, "helm").data) /* No chart's template is edited. */
        note_patched_folder(inventory, span_string(source, path));
    return false;
}

static bool are_sources_judged(struct inventory *inventory, struct source *source, struct span spec)
{
    const struct span list = member_at(source, spec, "sources");
    if (!list.data || list.data[0] != '[' || !span_has_elements(source, list))
        return is_source_judged(inventory, source, member_at(source, spec, "source"));
    bool are_judged = true;
    struct scanner s;
    struct span one;
    for (span_elements(&s, source, list); span_next_element(&s, &one);)
        are_judged &= is_source_judged(inventory, source, one);
    return are_judged;
}

/* ---- Objects --------------------------------------------------------------------------------- */

static bool is_override_judged(struct inventory *inventory, const struct input_file *file,
                               const struct object *object)
{
    if (!is_patched(object->source, object->whole))
        return true;
    tree_set(inventory->patched_folders, folder_of_path(text_of(file->real_path)), json_true());
    return false;
}

/* False if it is no deployer. Notes the folders that it patches. */
static bool study_deployer(struct inventory *inventory, const struct input_file *file,
                           const struct object *object, enum hindrance *hindrance)
{
    static const struct {
        const char *group;
        const char *kind;
        enum hindrance hindrance;
        bool (*is_judged)(struct inventory *, struct source *, struct span); /* NULL for never */
        const char *settings; /* the path of what that takes */
    } kinds[] = {
        { "helm.toolkit.fluxcd.io/", "HelmRelease", IS_HELM_RELEASE, NULL, "" },
        { "helm.cattle.io/", "HelmChart", IS_K3S_CHART, NULL, "" },
        { "kustomize.toolkit.fluxcd.io/", "Kustomization", IS_FLUX_KUSTOMIZATION, is_source_judged,
          "spec" },
        { "argoproj.io/", "Application", IS_ARGO_APPLICATION, are_sources_judged, "spec" },
        { "argoproj.io/", "ApplicationSet", IS_ARGO_APPLICATION, are_sources_judged,
          "spec.template.spec" },
    };

    if (file->real_path && is_argo_override(name_in_path(file->path))) {
        *hindrance =
            is_override_judged(inventory, file, object) ? NO_HINDRANCE : IS_ARGO_APPLICATION;
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (!text_is(object->kind, kinds[i].kind) || !has_api_version(object, kinds[i].group))
            continue;
        const struct span settings = member_at(object->source, object->whole, kinds[i].settings);
        const bool is_seen =
            kinds[i].is_judged && kinds[i].is_judged(inventory, object->source, settings);
        *hindrance = is_seen ? NO_HINDRANCE : kinds[i].hindrance;
        return true;
    }
    return false;
}

bool read_deployer(struct inventory *inventory, const struct object *object,
                   struct unrendered place)
{
    if (!study_deployer(inventory, place.file->input, object, &place.hindrance))
        return false;
    if (place.hindrance)
        note_unrendered_object(inventory, object, place);
    return !place.hindrance;
}

void note_patched_folders(struct inventory *inventory, const struct input_file *file,
                          const struct object *object)
{
    study_deployer(inventory, file, object, &(enum hindrance){ 0 });
}

bool may_hold_deployer(const struct input_file *file, struct text content)
{
    return is_argo_override(name_in_path(file->path)) || text_contains(content, "fluxcd.io") ||
           text_contains(content, "argoproj.io");
}
