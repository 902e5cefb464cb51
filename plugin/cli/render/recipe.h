/* A recipe is a kustomization or a chart. Its text is read for what it refers to, and for what would
 * make it unsafe to render. What it makes is never read from there: only a render shows that. */
#ifndef CLI_RENDER_RECIPE_H
#define CLI_RENDER_RECIPE_H

#include <jansson.h>
#include <limits.h>

#include "common/text.h"

#define IGNORE_ANNOTATION "osfilter/ignore"

enum renderer {
    KUSTOMIZE,
    HELM,
    RENDERERS,
};

/* Why something is not rendered. */
enum hindrance {
    NO_HINDRANCE,

    /* It may be sound, but cannot be rendered here. */
    LACKS_KUBECTL,
    IS_REMOTE,
    HAS_HELM_CHARTS,
    HAS_PLUGIN,
    READS_GIT,
    LACKS_HELM,
    NEEDS_VALUES,
    NEEDS_DEPENDENCY,
    NEEDS_KUBE_VERSION,
    HAS_OUTWARD_LINK,
    IS_HELM_RELEASE,
    IS_K3S_CHART,
    IS_FLUX_KUSTOMIZATION,
    IS_ARGO_APPLICATION,

    /* It is unreadable input. */
    FIRST_FAULT,
    IS_UNREADABLE = FIRST_FAULT,
    LACKS_RESOURCE,
    RENDERER_FAILS,
    TAKES_TOO_LONG,
    MAKES_TOO_MUCH,
    CANNOT_START,
    OUTPUT_IS_UNREADABLE,
    HINDRANCES,
};

struct recipe {
    enum renderer renderer;
    json_t *folder;        /* a real path */
    json_t *file;          /* the kustomization, or Chart.yaml, in that folder */
    json_t *resources;     /* real paths of manifests and of folders, components among them */
    json_t *inputs;        /* real paths of the other files that it names, such as patches */
    json_t *ignored_rules; /* the value of its annotation, or NULL */
    bool is_part;          /* a Component or a library chart, which makes nothing by itself */
    bool is_subchart;
    enum hindrance hindrance;
    size_t hindrance_line;
};

/* These fill in a recipe that has its first three members. */
void kustomization_read(struct recipe *recipe);
void chart_read(struct recipe *recipe);

/* Helm would follow it, and put what it finds in a template's reach. `trees` is a set of real paths. */
bool chart_has_outward_link(const struct recipe *chart, json_t *trees);

/* Sets the folder to give Helm. For a chart at the top of a repository, that is a new one in `room`,
 * with a link to each of its entries but Git's own. */
bool chart_hide_git(const struct recipe *chart, const char *room, char folder[PATH_MAX]);

/* From what Helm wrote to standard error. */
enum hindrance chart_hindrance(struct text errors);

void recipe_release(struct recipe *recipe);

#endif
