/* Which files of a repository are not manifests yet: Helm's templates and kustomize's patches. */
#ifndef SHIM_MANIFESTS_LAYOUT_H
#define SHIM_MANIFESTS_LAYOUT_H

#include "shim/input/walk.h"

enum role {
    ROLE_MANIFEST,
    ROLE_UNSURE, /* a kustomization above it cannot be read */
    ROLE_PATCH,
    ROLE_TEMPLATE,
};

struct layout {
    json_t *folders; /* real path to the role that it gives to all below it */
    json_t *patches; /* a set of real paths */
    bool failed;
};

/* Looks in every folder that holds one of the files, and in all above those: a chart or a
 * kustomization counts even if it was not given. False if memory ran out. Free in either case. */
bool layout_survey(struct layout *layout, const struct walk *walk);
void layout_free(struct layout *layout);

enum role layout_role(struct layout *layout, const struct input_file *file);

#endif
