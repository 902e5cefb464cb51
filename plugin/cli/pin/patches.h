/* The selectors as kustomize's `patches`, for a tool that runs no post-renderer. */
#ifndef CLI_PIN_PATCHES_H
#define CLI_PIN_PATCHES_H

#include "cli/inventory/inventory.h"

struct patch {
    const struct workload *workload;
    struct selector selector;
};

static inline bool can_be_patched(const struct workload *workload)
{
    return workload->self.kind.len > 0 && workload->self.name.len > 0 &&
           !workload->has_generated_name;
}

/* Writes one YAML document, in which the order of the input does not show. */
void put_patches(const struct inventory *inventory, const struct patch *patches, size_t count,
                 struct buffer *out);

#endif
