/* The parts of a Pod in JSON that anything here looks at, set aside in one pass. */
#ifndef LIB_JSON_POD_SPANS_H
#define LIB_JSON_POD_SPANS_H

#include "common/labels.h"
#include "common/span.h"

struct pod_spans {
    struct pod_metadata {
        bool is_present;
        struct span name;
        struct span generate_name;
        struct span namespace;
        struct span labels;
        struct span annotations;
        struct span owner_references;
        struct span managed_fields;
    } metadata;

    struct pod_spec {
        bool is_present;
        struct span os;
        struct span security_context;
        struct span resources;
        struct span node_selector;
        struct span affinity;
        struct span scheduling_gates;
        struct span node_name;
        struct span runtime_class_name;
        struct span tolerations;
        struct span containers;
        struct span init_containers;
        struct span volumes;
        struct span image_pull_secrets;
        struct span service_account_name;
        struct span template; /* only in what is not a pod */
    } spec;
};

/* Reads the next value, and fails if it is not a pod. */
void pod_spans_read(struct pod_spans *spans, struct scanner *s);

/* The same, for a value that was set aside. */
void pod_spans_read_at(struct pod_spans *spans, struct source *source, struct span pod);

/* Reads the next value as any object's metadata. */
void pod_metadata_read(struct pod_metadata *metadata, struct scanner *s);

#endif
