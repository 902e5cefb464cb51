#include "cli/inventory/deployers.h"

#include <stdlib.h>

#include "cli/input/workload.h"
#include "cli/inventory/not_rendered.h"
#include "cli/render/choose.h"
#include "cli/util/tree.h"

/* ---- Folders --------------------------------------------------------------------------------- */

static bool resolve(struct text tree, struct text path, char folder[PATH_MAX])
{
    char joined[PATH_MAX];
    return path_join(joined, tree, path) && realpath(joined, folder) && is_within(folder, tree);
}

/* Which repository is meant cannot be told, and every one has a top, so that is never taken for ours. */
static bool find_folder(json_t *trees, struct text path, char folder[PATH_MAX])
{
    for (void *at = json_object_iter(trees); at; at = json_object_iter_next(trees, at)) {
        const struct text tree = text_of(json_object_iter_key(at));
        if (resolve(tree, path, folder) && !text_is(tree, folder))
            return true;
    }
    return false;
}

/* Here a doubt counts: any top may be ours, and a path with an expression may lead anywhere below the
 * folder that it starts with. */
static void note_patched_folder(struct inventory *inventory, struct text path)
{
    char folder[PATH_MAX];
    struct text rest = path;
    const struct text literal = text_take_part(&rest, "{$");
    const struct text start = literal.len < path.len ? folder_of_path(literal) : path;
    json_t *trees = inventory->renders.trees;
    for (void *at = json_object_iter(trees); at; at = json_object_iter_next(trees, at))
        if (resolve(text_of(json_object_iter_key(at)), start, folder))
            tree_set(inventory->patched_folders, text_of(folder), json_true());
}

static bool counts_as_judged(const struct render *render)
{
    return render->purpose != FOR_DEPLOYERS && render->purpose != FOR_FIX;
}

/* Whether a manifest in it is judged only as a kustomization elsewhere builds it. */
static bool is_built_from_outside(const struct renders *renders, struct text folder)
{
    for (size_t i = 0; i < render_count(renders); i++) {
        const struct render *render = render_at(renders, i);
        if (!counts_as_judged(render) ||
            is_within(json_string_value(render->recipe->folder), folder))
            continue;
        for (void *at = json_object_iter(render->files); at;
             at = json_object_iter_next(render->files, at))
            if (json_is_true(json_object_iter_value(at)) &&
                is_within(json_object_iter_key(at), folder))
                return true;
    }
    return false;
}

static bool is_judged(struct inventory *inventory, struct text folder)
{
    const struct renders *renders = &inventory->renders;
    if (layout_find(&renders->layout, KUSTOMIZE, folder) ||
        layout_find(&renders->layout, HELM, folder)) {
        for (size_t i = 0; i < render_count(renders); i++)
            if (text_equal(tree_text(render_at(renders, i)->recipe->folder), folder))
                return counts_as_judged(render_at(renders, i));
        return false;
    }
    if (is_built_from_outside(renders, folder)) {
        tree_set(inventory->patched_folders, folder, json_true());
        return false;
    }
    bool has_file = renders->is_of_whole_tree;
    for (const struct manifest_file *file = inventory->files; !has_file && file->input; file++)
        has_file = file->input->real_path && is_within(file->input->real_path, folder);
    return has_file;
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

/* What its components add gets the same patches. */
static void note_patched_source(struct inventory *inventory, struct source *source,
                                struct text path, struct span components)
{
    char joined[PATH_MAX];
    struct scanner s;
    struct span one;
    note_patched_folder(inventory, path);
    if (!components.data || components.data[0] != '[')
        return;
    for (span_elements(&s, source, components); span_next_element(&s, &one);)
        if (one.data && one.data[0] == '"' && path_join(joined, path, span_string(source, one)))
            note_patched_folder(inventory, text_of(joined));
}

/* `settings` is a Kustomization's spec, or one of an Application's sources. */
static bool is_source_judged(struct inventory *inventory, struct source *source,
                             struct span settings)
{
    char folder[PATH_MAX];
    const struct span value = member_at(source, settings, "path");
    if (member_at(source, settings, "chart").data || (value.data && value.data[0] != '"'))
        return false;
    if (!value.data && member_at(source, settings, "ref").data) /* It only lends its files. */
        return true;
    const struct text path = value.data ? span_string(source, value) : text_of(".");
    if (!is_patched(source, settings))
        return find_folder(inventory->renders.trees, path, folder) &&
               is_judged(inventory, text_of(folder));

    const struct span kustomize = member_at(source, settings, "kustomize");
    const struct span builder = kustomize.data ? kustomize : settings;
    /* No pod has that field, so this patches another deployer. */
    if (text_contains(span_json(member_at(source, builder, "patches")), "images"))
        note_patched_folder(inventory, text_of("."));
    if (!member_at(source, settings, "helm").data) /* No chart's template is edited. */
        note_patched_source(inventory, source, path, member_at(source, builder, "components"));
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

/* A generator's own template, and the templatePatch, may give any path and settings. */
static bool is_set_judged(struct inventory *inventory, struct source *source, struct span spec)
{
    bool is_seen = are_sources_judged(inventory, source, member_at(source, spec, "template.spec"));
    const struct text generators = span_json(member_at(source, spec, "generators"));
    const struct text overrides[] = {
        span_json(member_at(source, spec, "templatePatch")),
        text_contains(generators, "\"template\"") ? generators : text_of(""),
    };
    for (size_t i = 0; i < COUNT_OF(overrides); i++) {
        if (!text_contains(overrides[i], "source"))
            continue;
        is_seen = false;
        if (text_contains(overrides[i], "kustomize"))
            note_patched_folder(inventory, text_of("."));
    }
    return is_seen;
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
    } kinds[] = {
        { "helm.toolkit.fluxcd.io/", "HelmRelease", IS_HELM_RELEASE },
        { "helm.cattle.io/", "HelmChart", IS_K3S_CHART },
        { "kustomize.toolkit.fluxcd.io/", "Kustomization", IS_FLUX_KUSTOMIZATION,
          is_source_judged },
        { "argoproj.io/", "Application", IS_ARGO_APPLICATION, are_sources_judged },
        { "argoproj.io/", "ApplicationSet", IS_ARGO_APPLICATION, is_set_judged },
    };

    if (file->real_path && is_argo_override(name_in_path(file->path))) {
        *hindrance =
            is_override_judged(inventory, file, object) ? NO_HINDRANCE : IS_ARGO_APPLICATION;
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (!text_is(object->kind, kinds[i].kind) || !has_api_version(object, kinds[i].group))
            continue;
        const bool is_seen =
            kinds[i].is_judged && kinds[i].is_judged(inventory, object->source, object->spec);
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
    return is_argo_override(name_in_path(file->path)) ||
           text_contains(content, "kustomize.toolkit.fluxcd.io") ||
           (text_contains(content, "argoproj.io") && text_contains(content, "Application"));
}
