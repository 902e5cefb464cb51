/* The pods of a cluster, with the nodes and owners that were dumped beside them. */
#ifndef CLI_PODS_DUMP_H
#define CLI_PODS_DUMP_H

#include "cli/input/walk.h"
#include "cli/pods/status.h"
#include "cli/registry/batch.h"

/* A Pod, or a DaemonSet's template. */
struct parsed_pod {
    osfilter_pod *pod;
    uint32_t read_as;
    bool has_selector;
    struct buffer json; /* kept only to parse it again with its images, or to explain it */
};

/* Its strings are never NULL. */
struct dumped_pod {
    char *namespace;
    char *name;
    char *owner_kind; /* of the workload that users edit, as far as the dump shows it */
    char *owner_name;
    char *node_name;
    char *only_node; /* while a DaemonSet's pod is unbound, the node that it was made for */
    struct pod_status status;
    struct parsed_pod parsed;    /* as if it were unbound; NULL `pod` if it was not asked about */
    struct parsed_pod *template; /* its DaemonSet's, if the dump has that */
};

/* Set the first three; the rest is the result. */
struct pod_dump {
    const struct plugin *lib;
    osfilter_options options;
    const char *wanted; /* NAMESPACE/NAME or NAME, to ask about that pod alone */

    struct walk walk;
    osfilter_nodes *nodes;
    struct buffer pods;               /* struct dumped_pod */
    struct buffer templates;          /* struct parsed_pod */
    json_t *daemon_sets;              /* "namespace/name" to an index in `templates` */
    json_t *cron_jobs;                /* a Job's "namespace/name" to the name of its CronJob */
    const struct image_batch *images; /* NULL unless they were read */
    bool lacks_memory;
};

static inline size_t dump_pod_count(const struct pod_dump *dump)
{
    return BUFFER_COUNT(&dump->pods, struct dumped_pod);
}

static inline struct dumped_pod *dump_pod_at(const struct pod_dump *dump, size_t index)
{
    return &BUFFER_ITEMS(&dump->pods, struct dumped_pod)[index];
}

/* What cannot be read has its complaint and is counted in `walk`. False if memory ran out. */
bool dump_read(struct pod_dump *dump, struct operands paths);

/* Fetches the pods' images into the batch, whose set must be in `options`, and parses the pods
 * again, with the nodes' architectures. Says which images it cannot read. */
bool dump_read_images(struct pod_dump *dump, struct image_batch *batch);

void dump_free(struct pod_dump *dump);

#endif
