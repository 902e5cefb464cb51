/* What a pod's status shows: whether it runs, and what the cluster says is wrong with it. */
#ifndef CLI_PODS_STATUS_H
#define CLI_PODS_STATUS_H

#include "cli/pods/platform_errors.h"
#include "common/span.h"

enum {
    CONTAINER_NAME_SIZE = 64
};

/* A container that exited with an error, so that its log may say why. */
struct crashed_container {
    char name[CONTAINER_NAME_SIZE];
    bool is_previous; /* that run is its last state, and no longer its current one */
};

struct pod_status {
    bool has_succeeded;
    bool has_failed; /* for good: it will not be tried again */
    bool runs; /* all of its containers do, or did until they ended well or ran out of memory */
    bool has_start_error;      /* a container could not be pulled or started */
    bool has_bare_start_error; /* and no cause is given, or one that may be the platform */
    bool crashes_at_once;      /* a container exits with an error as soon as it starts */
    const struct platform_error *platform_error; /* NULL if there is none */
    struct buffer quote; /* the most telling report of trouble, and whose it is; may be empty */
    char container[CONTAINER_NAME_SIZE]; /* the one that `quote` is about, or "" */
    bool is_out_of_memory;               /* `quote` says that it was OOMKilled */
    struct buffer note;                  /* a quote about an ephemeral container's platform */
    struct buffer crashed;               /* struct crashed_container */
};

/* A wrong type is a fault in the source. */
struct pod_status read_pod_status(struct source *source, struct span status);
void pod_status_free(struct pod_status *status);

#endif
