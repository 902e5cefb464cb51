/* Which files of a repository are not manifests yet: Helm's templates and kustomize's patches. */
#ifndef CLI_KUSTOMIZE_LAYOUT_H
#define CLI_KUSTOMIZE_LAYOUT_H

#include "cli/input/walk.h"
#include "cli/kustomize/kustomization.h"

enum role {
    ROLE_MANIFEST,
    ROLE_UNSURE, /* a kustomization above it cannot be read */
    ROLE_PATCH,
    ROLE_TEMPLATE,
};

struct layout {
    json_t *folders;  /* real path to the role that it gives to all below it */
    json_t *patches;  /* a set of real paths */
    json_t *searched; /* the same */
    json_t *indexes;  /* a folder's real path, to the index of its kustomization */
    struct buffer kustomizations;
};

/* Looks in every folder that holds one of the walk's files, and in all above those: a chart or
 * a kustomization counts even if it was not given. Free the result. */
struct layout layout_survey(const struct walk *walk);
void layout_free(struct layout *layout);

/* Also looks all through the Git work tree that holds `path`, since a kustomization anywhere may
 * use a file, or name it as its patch. Outside Git that is `path` itself or, if it lies in a
 * kustomization, the folder above that. */
void layout_search(struct layout *layout, const char *path);

enum role layout_role(struct layout *layout, const struct input_file *file);

static inline size_t layout_kustomization_count(const struct layout *layout)
{
    return BUFFER_COUNT(&layout->kustomizations, struct kustomization);
}

static inline const struct kustomization *layout_kustomization(const struct layout *layout,
                                                               size_t index)
{
    return &BUFFER_ITEMS(&layout->kustomizations, struct kustomization)[index];
}

/* Finds the kustomization in a folder. Those that a known one uses are known too. */
bool layout_find(const struct layout *layout, struct text folder, size_t *index);

#endif
