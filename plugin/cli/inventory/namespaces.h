/* The node selectors that Namespaces in the input give their pods. Where the API server merges those
 * in, it refuses a pod whose own selector differs. */
#ifndef CLI_INVENTORY_NAMESPACES_H
#define CLI_INVENTORY_NAMESPACES_H

#include "cli/inventory/inventory.h"

/* Each is absent where there is none. */
struct namespace_selector {
    struct text namespace;
    struct text annotation;
    struct text selector;
};

/* `render` is the one that built it, or NULL. */
void namespaces_add(struct inventory *inventory, const struct manifest_file *file,
                    const struct render *render, const struct object *object);

/* A workload that names no namespace is taken to be in one that is declared in its own folder, or
 * built with it. What is built with it outweighs a Namespace of that name from elsewhere. */
struct namespace_selector namespace_selector_of(const struct inventory *inventory,
                                                const struct workload *workload);

/* Whether it names an OS, an architecture or a Windows build. */
bool selects_a_platform(struct namespace_selector outer);

#endif
