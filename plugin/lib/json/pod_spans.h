/* The parts of a Pod in JSON that anything here looks at, set aside in one pass. */
#ifndef LIB_JSON_POD_SPANS_H
#define LIB_JSON_POD_SPANS_H

#include "common/span.h"

struct pod_fields {
    struct pod_metadata {
        bool is_present;
        struct span name;
        struct span generate_name;
        struct span namespace;
        struct span labels;
        struct span annotations;
        struct span owner_references;
    } metadata;

    struct pod_spec {
        bool is_present;
        struct span os;
        struct span security_context;
        struct span resources;
        struct span node_selector;
        struct span affinity;
        struct span node_name;
        struct span runtime_class_name;
        struct span tolerations;
        struct span containers;
        struct span init_containers;
        struct span template; /* only in what is not a pod */
    } spec;

    /* The caller's to set: read the pod as though its nodeSelector lacked kubernetes.io/os. */
    bool without_os_selector;
};

/* Reads the next value, and fails if it is not a pod. */
void pod_fields_read(struct pod_fields *fields, struct scanner *s);

/* The same, for a value that was set aside. */
void pod_fields_read_span(struct pod_fields *fields, struct source *source, struct span pod);

/* Reads the next value as any object's metadata. */
void pod_metadata_read(struct pod_metadata *metadata, struct scanner *s);

#endif
