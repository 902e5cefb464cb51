/* What the webhook knows of its cluster: the platforms that it guards, and the Nodes if it watches
 * them. For any thread. */
#ifndef CLI_WEBHOOK_CLUSTER_H
#define CLI_WEBHOOK_CLUSTER_H

#include "cli/kube/watcher.h"
#include "cli/util/platforms.h"
#include "cli/webhook/node_platforms.h"

struct cluster {
    const struct plugin *lib;
    const struct cluster_platforms *given; /* by --platforms */
    struct node_cache cache;
    struct watcher *watcher; /* NULL unless it watches */

    /* For the entry `nodes`, and under the cache's lock. */
    struct node_platforms of_nodes;
    struct buffer last_logged;
};

void cluster_init(struct cluster *cluster, const struct plugin *lib,
                  const struct cluster_platforms *given);
void cluster_release(struct cluster *cluster);

/* Says which platforms it guards, unless it has said the same last. Call it before the watch, which
 * does so from then on. */
void cluster_log_platforms(struct cluster *cluster);

/* A NULL `kubeconfig` means the pod's service account. Complains on failure. */
bool cluster_watch(struct cluster *cluster, const char *kubeconfig);

/* Sets the options' platforms and Nodes, which last until cluster_unlock(). The watch stands still
 * meanwhile, so wait for nothing in between. */
void cluster_lock(struct cluster *cluster, osfilter_options *options);
void cluster_unlock(struct cluster *cluster);

/* False while its platforms wait for the first list of Nodes. */
bool cluster_is_ready(struct cluster *cluster);

void cluster_write_metrics(struct cluster *cluster, struct buffer *out);

#endif
