/* Keeps a node cache current from the API server, on a thread of its own: list, watch, and recover.
 * Whatever goes wrong, the cache keeps its last good state. */
#ifndef CLI_KUBE_WATCHER_H
#define CLI_KUBE_WATCHER_H

#include "cli/kube/node_cache.h"

struct watcher;

/* A NULL `kubeconfig` means the pod's service account. NULL, having complained, on failure.
 * A caller that can do without the nodes gives `if_forbidden`. A 403 is then logged once, with those
 * words, and tried again only once a minute. */
struct watcher *watcher_start(struct node_cache *cache, const char *kubeconfig,
                              const char *if_forbidden);

/* Stops and frees it. NULL is ignored. */
void watcher_stop(struct watcher *watcher);

/* Those of the cache too. `watcher` is NULL where the nodes are fixed. */
void watcher_write_metrics(const struct watcher *watcher, struct node_cache *cache,
                           struct buffer *out);

#endif
