/* The parts of a pod that `check` reads for itself, and the checks that need no other document. */
#ifndef CLI_INVENTORY_POD_PARTS_H
#define CLI_INVENTORY_POD_PARTS_H

#include "cli/inventory/inventory.h"
#include "common/labels.h"

enum {
    CONTAINER_LISTS = 3
};

extern const char *const container_list_names[CONTAINER_LISTS];

struct pod_parts {
    struct inventory *inventory;
    struct workload *workload;
    const struct object *object;
    struct source *source;
    const char *path;   /* as in "spec.template." */
    bool selects_build; /* set by check_selectors() */

    struct span labels;
    struct span annotations;
    struct span spec;
    struct span os;
    struct span node_selector;
    struct span affinity;
    struct span node_affinity;
    struct span security_context;
    struct span runtime_class_name;
    struct span node_name;
    struct span containers[CONTAINER_LISTS];
};

/* Fills in the spans, and notes a field that is overridden, or whose name is in the wrong case. */
void pod_parts_read(struct pod_parts *pod, struct span json);

/* Notes a selector or affinity that stands in the wrong place in the workload. */
void check_stray_fields(const struct pod_parts *pod);

/* Notes a key that is written again, if what it said of the platform is lost. */
void note_overridden(const struct pod_parts *pod, const char *field, struct span lost,
                     const char *last_at);

bool pod_has_image(const struct pod_parts *pod);

/* os-invalid. */
void check_validity(const struct pod_parts *pod);

/* deprecated-label and unknown-label-value, and notes on labels in the wrong case and on placeholders. */
void check_selectors(struct pod_parts *pod);

/* Notes on images whose names say that they are for another platform than the pod is. */
void check_image_names(const struct pod_parts *pod);

#endif
