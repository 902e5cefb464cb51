/* Keeps a node cache current from the API server, on a thread of its own: list, watch, and recover.
 * Whatever goes wrong, the cache keeps its last good state. */
#ifndef CLI_KUBE_WATCHER_H
#define CLI_KUBE_WATCHER_H

#include "cli/kube/node_cache.h"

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
