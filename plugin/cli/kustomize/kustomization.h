/* What a kustomization refers to, and whether it could change where a pod runs. What it does change
 * is never read from its text: only a build shows that. */
#ifndef CLI_KUSTOMIZE_KUSTOMIZATION_H
#define CLI_KUSTOMIZE_KUSTOMIZATION_H

#include <jansson.h>

#include "common/text.h"

struct kustomization {
    json_t *folder;       /* its real path */
    json_t *resources;    /* real paths of files and of folders, components among them */
    json_t *patches;      /* real paths */
    json_t *why_no_build; /* a string, or NULL */
    bool is_unreadable;
    bool is_component;
    bool changes_images;
    bool has_other_effects; /* a field that is not known to be harmless */
};

struct kustomization kustomization_read(struct text folder, const char *path);
void kustomization_free(struct kustomization *kustomization);

#endif
