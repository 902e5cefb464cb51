/* The cluster's nodes, shared by the requests that read them and the watch that updates them. */
#ifndef CLI_KUBE_NODE_CACHE_H
#define CLI_KUBE_NODE_CACHE_H

#include <pthread.h>

#include "cli/util/loader.h"

/* Called whenever the cache is found to be current, while nobody else can lock the nodes. */
typedef void node_observer(void *context, const osfilter_nodes *nodes,
                           bool may_have_other_platforms);

struct node_cache {
    const struct plugin *lib;
    bool is_detailed;
    node_observer *observer; /* may be NULL */
    void *context;

    pthread_rwlock_t nodes_lock;
    osfilter_nodes *nodes; /* NULL until the first list is whole */

    pthread_mutex_t lock;
    double current_at; /* when the API server last showed the cache to be current */
    bool unknown_node_seen;
};

void node_cache_init(struct node_cache *cache, const struct plugin *lib, node_observer *observer,
                     void *context);
/* The same for one that also keeps labels and taints, and has only a few readers. */
void node_cache_init_detailed(struct node_cache *cache, const struct plugin *lib,
                              node_observer *observer, void *context);
void node_cache_release(struct node_cache *cache);

/* The nodes, or NULL before the first list; they do not change until node_cache_unlock(). */
const osfilter_nodes *node_cache_lock(struct node_cache *cache);
void node_cache_unlock(struct node_cache *cache);

bool node_cache_is_loaded(struct node_cache *cache);

/* Notes that the scheduler has named a node which the watch has not shown in time. */
void node_cache_note_unknown_node(struct node_cache *cache);

/* Seconds since it was last known to be current, or else since it was made. */
double node_cache_age(struct node_cache *cache);

/* ---- For whoever keeps it up to date --------------------------------------------------------- */

/* Takes over `nodes`. */
void node_cache_replace(struct node_cache *cache, osfilter_nodes *nodes);
osfilter_status node_cache_put(struct node_cache *cache, struct text name, struct text node,
                               osfilter_error *error);
void node_cache_remove(struct node_cache *cache, struct text name);

/* Notes that nothing has been missed. Each update does this too. */
void node_cache_mark_current(struct node_cache *cache);

/* Whether a wait for an unknown node has failed since the cache was last current. Clears that. */
bool node_cache_take_unknown_node_seen(struct node_cache *cache);

#endif
