/* What kustomize's patches say of where a workload runs. They are not applied: each is assessed as
 * if it were a pod, which is enough to keep a finding from being false, or a fix from harming. */
#ifndef CLI_CHECK_PATCHES_H
#define CLI_CHECK_PATCHES_H

#include "cli/check/inventory.h"
#include "cli/input/reader.h"

/* Where a patch is listed, and its `target` there, if it has one. */
struct patch_entry {
    struct text folder;
    struct source *source;
    struct span target;
};

/* Reads a strategic-merge or JSON patch to its end. What cannot be read says nothing. */
void patch_read(struct inventory *inventory, const struct patch_entry *entry,
                struct reader *reader);

/* Marks the workloads that they bear on. */
void patches_match(struct inventory *inventory);

#endif
