/* The pods of a cluster, with the nodes and owners that were dumped beside them. */
#ifndef CLI_PODS_DUMP_H
#define CLI_PODS_DUMP_H

#include "cli/input/object_names.h"
#include "cli/input/walk.h"
#include "cli/pods/image_ids.h"
#include "cli/pods/status.h"
#include "cli/registry/batch.h"
#include "cli/util/platforms.h"

#define NO_NODE SIZE_MAX

/* The start of the logs of a pod's crashed containers. */
struct pod_log {
    bool is_read;
    bool is_empty;
    const struct platform_error *error; /* NULL if none shows one */
    const char *container;              /* the one that does */
    struct buffer line;                 /* and the line that shows it */
};

/* Its strings are never NULL, but for the annotations. */
struct dumped_pod {
    char *strings; /* the one block that they lie in */
    const char *namespace;
    const char *name;
    const char *owner_kind; /* of the workload that users edit, as far as the dump shows it */
    const char *owner_name;
    size_t owner_rank;    /* from 1, in the order of names */
    const char *revision; /* equal for an owner's pods that have the same template and images */
    const char *node_name;
    const char *only_node; /* while a DaemonSet's pod is unbound, the node that it was made for */
    size_t node;           /* the index of either, or NO_NODE */
    bool is_named_by_controller; /* `wanted` means its ReplicaSet, its Job or that Job's owner */

    bool names_its_node;   /* its author is known to have set nodeName, and not a scheduler */
    bool tolerates_cordon; /* read only for a pod that has no node */
    const char *added_os;  /* these two are what the webhook recorded */
    const char *added_for;

    struct pod_status status;
    struct image_ids image_ids;
    struct pod_log log;
    const struct parsed_pod *parsed;   /* as if it were unbound; NULL if it was not asked about */
    const struct parsed_pod *template; /* its DaemonSet's, if the dump has that */

    /* From compare_siblings(), and otherwise zero. */
    struct image_change change; /* for which its running says nothing of its replacement */
    const struct dumped_pod *crashed_alike;  /* the first on its platform, which may be itself */
    const struct dumped_pod *runs_elsewhere; /* while all on its own platform fail */
    const struct dumped_pod *runs_alike;   /* with its images and on its platform, while it fails */
    osfilter_platform_set siblings_run_on; /* it counts among its siblings */
    osfilter_platform_set siblings_fail_on; /* all that are there, and likely for the platform */
    osfilter_platform_set owner_runs_on;    /* with any template */
    bool fails_everywhere; /* its siblings run nowhere, and several platforms refuse them */
};

/* Fills in what the object itself shows. A wrong type is a fault in its source.
 * `strings` is NULL if memory ran out. */
struct dumped_pod dumped_pod_read(const struct object *object, const struct object_names *names,
                                  struct spec_shape *shape);
void dumped_pod_free(struct dumped_pod *pod);

/* Set the first four; the rest is the result. */
struct pod_dump {
    const struct plugin *lib;
    struct cluster_platforms *platforms;
    osfilter_options options;
    const char *wanted; /* a pod or a workload, as object_names.h has it, to ask about that alone */

    struct walk walk;
    osfilter_nodes *nodes;
    osfilter_platform_set present; /* the listed platforms that some node has */
    osfilter_systems node_systems; /* those that some node has */
    struct buffer cordoned;        /* bool, for each node */
    struct buffer pods;            /* struct dumped_pod */
    struct parsed_pods parsed;
    struct buffer templates;          /* const struct parsed_pod * */
    json_t *daemon_sets;              /* "namespace/name" to an index in `templates` */
    json_t *job_owners;               /* a Job's "namespace/name" to its owner's kind and name */
    json_t *runtime_classes;          /* as runtime_classes.h has them */
    const struct image_batch *images; /* NULL unless they were read */
    bool has_logs;                    /* a folder of them was given */
};

static inline size_t dump_pod_count(const struct pod_dump *dump)
{
    return BUFFER_COUNT(&dump->pods, struct dumped_pod);
}

static inline struct dumped_pod *dump_pod_at(const struct pod_dump *dump, size_t index)
{
    return &BUFFER_ITEMS(&dump->pods, struct dumped_pod)[index];
}

static inline size_t node_count(const struct pod_dump *dump)
{
    return dump->lib->nodes_count(dump->nodes);
}

/* 0 for NO_NODE, and for an OS that is neither. */
osfilter_systems system_of_node(const struct pod_dump *dump, size_t node);

/* Which of the list's platforms the node has; none for NO_NODE. */
osfilter_platform_set listed_platform_of(const struct pod_dump *dump, size_t node);

static inline bool is_daemon_pod(const struct dumped_pod *pod)
{
    return strcmp(pod->owner_kind, "DaemonSet") == 0;
}

/* Whether it was asked about, and crashes for a cause that its status does not give. */
static inline bool needs_log(const struct dumped_pod *pod)
{
    return pod->parsed && pod->status.crashed.len > 0 && !pod->status.platform_error;
}

/* Orders pods by their owner, and is 0 for two of the same. A pod with none stands alone. */
static inline int compare_owners(const struct dumped_pod *a, const struct dumped_pod *b)
{
    return (a->owner_rank > b->owner_rank) - (a->owner_rank < b->owner_rank);
}

/* What cannot be read has its complaint and is counted in `walk`. False if nothing can be
 * reported. */
bool dump_read(struct pod_dump *dump, struct operands paths);
void dump_free(struct pod_dump *dump);

#endif
