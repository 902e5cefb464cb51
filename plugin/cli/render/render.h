/* Runs `kubectl kustomize` and `helm template`, on a tree that may be a stranger's. */
#ifndef CLI_RENDER_RENDER_H
#define CLI_RENDER_RENDER_H

#include "cli/render/layout.h"

/* What a render is needed for. Each takes in those before it. */
enum purpose {
    FOR_DEPLOYERS,    /* its objects of Flux and Argo CD, which a fix must heed */
    FOR_SURROUNDINGS, /* its Namespaces, RuntimeClasses and Nodes */
    FOR_FIX,          /* it uses a file that may be edited */
    FOR_GIVEN_FILES,  /* what comes from those is judged */
    FOR_ALL,
};

struct render {
    const struct recipe *recipe;
    enum purpose purpose;
    bool is_bare_base; /* others build on it, and it on none, so it may not be whole by itself */
    json_t *name;      /* its folder, as it is shown */
    json_t
        *files; /* the real path of each that a kustomization uses, to whether it is a manifest */
    enum hindrance hindrance;
    const struct recipe *hindered; /* its own, or one that it uses */

    /* For whoever takes its output. */
    struct buffer output;
    json_t *runtime_classes;
    json_t *namespaces;
    bool is_verified;
};

struct renders {
    struct layout layout;
    json_t *trees;         /* the set of the Git work trees, or else the folders, that were given */
    struct buffer items;   /* struct render */
    bool is_of_whole_tree; /* the given files are a part of it, and the rest is taken as judged */
};

static inline size_t render_count(const struct renders *renders)
{
    return BUFFER_COUNT(&renders->items, struct render);
}

static inline struct render *render_at(const struct renders *renders, size_t index)
{
    return &BUFFER_ITEMS(&renders->items, struct render)[index];
}

/* Gives `take` the output of each wanted render, in order. If there is none, the render has a
 * hindrance. `take` may move the buffer away. An interruption ends the renders, and takes effect once
 * nothing is left of them. */
void renders_run(const struct renders *renders, bool (*is_wanted)(const struct render *, void *),
                 void (*take)(struct render *, struct buffer *output, void *), void *context);

/* The real path of the file that kustomize's annotation config.kubernetes.io/origin names. */
bool render_origin(const struct render *render, struct text annotation, char real_path[PATH_MAX]);

#endif
