/* The parts of a pod that `check` reads for itself, and the checks that need no other document. */
#ifndef CLI_CHECK_POD_PARTS_H
#define CLI_CHECK_POD_PARTS_H

#include "cli/check/inventory.h"

#define OS_LABEL "kubernetes.io/os"

enum {
    CONTAINER_LISTS = 3
};

extern const char *const container_list_names[CONTAINER_LISTS];

struct pod_parts {
    struct inventory *inventory;
    struct workload *workload;
    struct source *source;

    struct span labels;
    struct span annotations;
    struct span spec;
    struct span os;
    struct span node_selector;
    struct span node_affinity;
    struct span security_context;
    struct span resources;
    struct span runtime_class_name;
    struct span containers[CONTAINER_LISTS];
};

/* Fills in the spans, and notes a field whose name is in the wrong case. */
void pod_parts_read(struct pod_parts *pod, struct span json);

/* Notes a selector or affinity that stands in the wrong place in the workload. */
void check_stray_fields(const struct pod_parts *pod, const struct object *object);

bool pod_has_image(const struct pod_parts *pod);

/* os-invalid. */
void check_validity(const struct pod_parts *pod);

/* deprecated-label, and notes on labels in the wrong case and on placeholders. */
void check_selectors(const struct pod_parts *pod);

#endif
