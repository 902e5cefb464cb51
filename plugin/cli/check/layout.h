/* Which files of a repository are not manifests yet: Helm's templates and kustomize's patches. */
#ifndef CLI_CHECK_LAYOUT_H
#define CLI_CHECK_LAYOUT_H

#include "cli/check/inventory.h"

enum role {
    ROLE_MANIFEST,
    ROLE_UNSURE, /* a kustomization above it cannot be read */
    ROLE_PATCH,
    ROLE_TEMPLATE,
};

struct layout {
    struct inventory *inventory; /* is told of each patch */
    json_t *folders;             /* real path to the role that it gives to all below it */
    json_t *patches;             /* a set of real paths */
    json_t *searched;            /* the same */
    bool failed;
};

/* Looks in every folder that holds one of the inventory's files, and in all above those: a chart or
 * a kustomization counts even if it was not given. Free the result; `failed` is for memory. */
struct layout layout_survey(struct inventory *inventory);
void layout_free(struct layout *layout);

/* Also looks all through the Git work tree that holds `path`, or else through `path` itself, since a
 * kustomization anywhere may name a file as its patch. */
void layout_search(struct layout *layout, const char *path);

enum role layout_role(struct layout *layout, const struct input_file *file);

#endif
