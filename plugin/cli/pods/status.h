/* What a pod's status shows: whether it runs, and what the cluster says is wrong with it. */
#ifndef CLI_PODS_STATUS_H
#define CLI_PODS_STATUS_H

#include "common/span.h"

/* Words with which a kubelet or a container runtime refuses a platform. */
struct platform_error {
    const char *words;
    const char *reason;
    const char *meaning;
    bool is_only_likely;
};

struct pod_status {
    bool has_succeeded;
    bool runs;                                   /* all of its containers do, or it succeeded */
    bool has_start_error;                        /* a container could not be pulled or started */
    const struct platform_error *platform_error; /* NULL if there is none */
    struct buffer quote; /* the most telling report of trouble, and whose it is; may be empty */
};

/* A wrong type is a fault in the source. Free `quote`. */
struct pod_status read_pod_status(struct source *source, struct span status);

#endif
