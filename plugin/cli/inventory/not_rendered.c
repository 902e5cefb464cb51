#include "cli/inventory/not_rendered.h"

#include "cli/inventory/describe.h"
#include "cli/util/terminal.h"
#include "cli/util/tree.h"
#include "common/bounds.h"

_Static_assert(MAX_RENDER_SECONDS == 120 && MAX_RENDER_OUTPUT == 64 << 20, "the words give these");

static const struct {
    const char *why;
    const char *command; /* NULL for the renderer's usual one. Its folder follows. */
    const char *kind;    /* if it is an object and no recipe; then nothing follows */
} hindrances[HINDRANCES] = {
    [LACKS_KUBECTL] = { "kubectl is not on the PATH, outside the tree" },
    [IS_REMOTE] = { "a remote base or file would have to be downloaded" },
    [HAS_HELM_CHARTS] = { "helmCharts may download a chart", "kubectl kustomize --enable-helm" },
    [HAS_PLUGIN] = { "a plugin, or a folder of transformers, may run or download anything",
                     "kustomize build --enable-alpha-plugins --enable-exec" },
    [LACKS_HELM] = { "helm 3.16 or later is not on the PATH, outside the tree" },
    [NEEDS_VALUES] = { "the default values are not enough", "helm template -f VALUES" },
    [NEEDS_DEPENDENCY] = { "a dependency is not in charts/", "helm template --dependency-update" },
    [NEEDS_KUBE_VERSION] = { "kubeVersion rules out Helm's default version of Kubernetes",
                             "helm template --kube-version VERSION" },
    [READS_GIT] = { "a kustomization names a file in .git, which may hold a token" },
    [HAS_OUTWARD_LINK] = { "a link leads out of the work tree, or nowhere" },
    [IS_HELM_RELEASE] = { "Flux fetches and renders the chart in the cluster",
                          "helm template -f VALUES CHART", "HelmRelease" },
    [IS_K3S_CHART] = { "k3s fetches and renders the chart in the cluster",
                       "helm template -f VALUES CHART", "HelmChart" },
    [IS_FLUX_KUSTOMIZATION] = { "Flux deploys a folder that is not judged here, or patches it",
                                "flux build kustomization NAME --path FOLDER",
                                "Flux Kustomization" },
    [IS_ARGO_APPLICATION] = { "Argo CD deploys a chart or a folder that is not judged here, or "
                              "gives it values or patches",
                              "argocd app manifests NAME", "Argo CD application" },
    [IS_UNREADABLE] = { "a kustomization, or a transformer that it names, cannot be read" },
    [LACKS_RESOURCE] = { "a resource is missing" },
    [RENDERER_FAILS] = { "rendering fails" },
    [TAKES_TOO_LONG] = { "rendering takes more than the limit of 120 seconds" },
    [MAKES_TOO_MUCH] = { "rendering writes more than the limit of 64 MiB" },
    [CANNOT_START] = { "a temporary folder cannot be written, or a program cannot be started" },
    [OUTPUT_IS_UNREADABLE] = { "what it makes cannot be read" },
};

void put_hindrance(struct buffer *out, const struct render *render)
{
    buffer_puts(out, hindrances[render->hindrance].why);
}

void put_render_command(struct buffer *out, const struct render *render)
{
    const char *command = hindrances[render->hindrance].command,
               *folder = json_string_value(render->name);
    const bool is_chart = render->recipe->renderer == HELM;
    buffer_puts(out, command ? command : is_chart ? "helm template" : "kubectl kustomize");
    buffer_puts(out, folder[0] == '-' ? " ./" : " ");
    put_shell_word(out, folder);
}

/* ---- Recording ------------------------------------------------------------------------------- */

static bool silences(struct text rules)
{
    bool is_named = false;
    for (struct text name; next_rule_name(&rules, &name);)
        is_named |= text_is(name, not_rendered.name);
    return is_named;
}

static void record(struct inventory *inventory, struct unrendered unrendered)
{
    unrendered.is_silenced |=
        (inventory->ignored_rules & rule_named(inventory->lib, text_of(not_rendered.name))) != 0;
    buffer_append(&inventory->unrendered, &unrendered, sizeof unrendered);
}

void note_hindered_render(struct inventory *inventory, const struct render *render,
                          const struct manifest_file *file)
{
    const size_t line = render->hindered->hindrance_line ? render->hindered->hindrance_line : 1;
    if (!file)
        return;
    if (render->hindrance < FIRST_FAULT) {
        record(inventory,
               (struct unrendered){ file, line, render, render->hindrance,
                                    pool_add(inventory, tree_text(render->name)),
                                    silences(tree_text(render->recipe->ignored_rules)) ||
                                        silences(tree_text(render->hindered->ignored_rules)) });
        return;
    }
    struct buffer command = { 0 };
    put_render_command(&command, render);
    complain("%s:%zu: cannot build %s, as %s; for the cause, run: %s", file->input->path, line,
             json_string_value(render->name), hindrances[render->hindrance].why,
             buffer_string(&command));
    buffer_free(&command);
    inventory->walk.unreadable++;
}

void note_unrendered_object(struct inventory *inventory, const struct object *object,
                            struct unrendered place)
{
    struct source *source = object->source;
    const struct span annotations = span_member(source, object->metadata, "annotations");
    const struct text name = span_member_string(source, object->metadata, "name");
    place.name =
        pool_add(inventory, name.len > 0 ? name : folder_of_path(text_of(place.file->input->path)));
    place.is_silenced = silences(span_member_string(source, annotations, IGNORE_ANNOTATION));
    record(inventory, place);
}

/* ---- Findings -------------------------------------------------------------------------------- */

static void list_reported(const struct inventory *inventory, enum hindrance hindrance,
                          struct buffer *out)
{
    for (size_t i = 0; i < BUFFER_COUNT(&inventory->unrendered, struct unrendered); i++) {
        const struct unrendered *one = &BUFFER_ITEMS(&inventory->unrendered, struct unrendered)[i];
        if (one->hindrance == hindrance && !one->is_silenced)
            buffer_append(out, &one, sizeof(void *));
    }
}

static bool is_any_reported(const struct inventory *inventory, bool only_objects)
{
    const struct unrendered *all = BUFFER_ITEMS(&inventory->unrendered, struct unrendered);
    for (size_t i = 0; i < BUFFER_COUNT(&inventory->unrendered, struct unrendered); i++)
        if (!all[i].is_silenced && (!only_objects || hindrances[all[i].hindrance].kind))
            return true;
    return false;
}

bool is_any_unrendered_reported(const struct inventory *inventory)
{
    return is_any_reported(inventory, false);
}

bool is_any_deployer_reported(const struct inventory *inventory)
{
    return is_any_reported(inventory, true);
}

static void put_subject(struct buffer *out, const struct inventory *inventory,
                        const struct unrendered *const *all, size_t count)
{
    const char *kind = hindrances[all[0]->hindrance].kind;
    if (!kind)
        kind = all[0]->render->recipe->renderer == HELM ? "chart" : "kustomization";
    if (count == 1)
        buffer_printf(out, "%s ", kind);
    else
        buffer_printf(out, "%zu %ss (", count, kind);
    for (size_t i = 0; i < count; i++)
        put_listed_name(out, pooled_text(inventory, all[i]->name), i, count);
    buffer_puts(out, count == 1 ? "" : ")");
}

void visit_unrendered(const struct inventory *inventory,
                      void (*visit)(const struct unrendered_finding *, void *), void *context)
{
    struct buffer all = { 0 }, subject = { 0 }, message = { 0 }, command = { 0 };
    for (enum hindrance hindrance = NO_HINDRANCE + 1; hindrance < FIRST_FAULT; hindrance++) {
        all.len = subject.len = message.len = command.len = 0;
        list_reported(inventory, hindrance, &all);
        const struct unrendered *const *items = BUFFER_ITEMS(&all, const struct unrendered *);
        const size_t count = BUFFER_COUNT(&all, void *);
        if (count == 0)
            continue;
        put_subject(&subject, inventory, items, count);
        buffer_printf(&message, "not judged, as %s", hindrances[hindrance].why);
        buffer_puts(&command, count == 1 ? "check it with: " : "check each, as with: ");
        if (hindrances[hindrance].kind)
            buffer_puts(&command, hindrances[hindrance].command);
        else
            put_render_command(&command, items[0]->render);
        buffer_printf(&command, " | osfilter check%.*s -",
                      TEXT_ARGS(buffer_text(&inventory->check_flags)));
        visit(&(struct unrendered_finding){ &all, buffer_text(&subject), buffer_text(&message),
                                            buffer_text(&command) },
              context);
    }
    buffer_free(&all);
    buffer_free(&subject);
    buffer_free(&message);
    buffer_free(&command);
}
