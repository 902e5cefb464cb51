/* Keeps a node cache current from the API server, on a thread of its own: list, watch, and recover.
 * Whatever goes wrong, the cache keeps its last good state. */
#ifndef SHIM_CLUSTER_WATCHER_H
#define SHIM_CLUSTER_WATCHER_H

#include "shim/cluster/node_cache.h"

struct watcher;

/* A NULL `kubeconfig` means the pod's service account. NULL, having complained, on failure. */
struct watcher *watcher_start(struct node_cache *cache, const char *kubeconfig);

/* Stops and frees it. NULL is ignored. */
void watcher_stop(struct watcher *watcher);

struct watcher_counts {
    uint64_t lists;
    uint64_t failures;
};

struct watcher_counts watcher_counts(const struct watcher *watcher);

#endif
