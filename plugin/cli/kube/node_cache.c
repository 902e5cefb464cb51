#include "cli/kube/node_cache.h"

#include <stdio.h>

#include "cli/util/clock.h"

void node_cache_init(struct node_cache *cache, const struct plugin *lib, node_observer *observer,
                     void *context)
{
    /* By default a steady stream of readers would keep the watch out for ever. */
    *cache = (struct node_cache){
        .lib = lib,
        .observer = observer,
        .context = context,
        .nodes_lock = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .current_at = clock_now(),
    };
}

void node_cache_init_detailed(struct node_cache *cache, const struct plugin *lib,
                              node_observer *observer, void *context)
{
    node_cache_init(cache, lib, observer, context);
    cache->is_detailed = true;
    /* An update that waits for one slow reader must not hold up the others. */
    cache->nodes_lock = (pthread_rwlock_t)PTHREAD_RWLOCK_INITIALIZER;
}

void node_cache_release(struct node_cache *cache)
{
    cache->lib->nodes_free(cache->nodes);
}

const osfilter_nodes *node_cache_lock(struct node_cache *cache)
{
    pthread_rwlock_rdlock(&cache->nodes_lock);
    return cache->nodes;
}

void node_cache_unlock(struct node_cache *cache)
{
    pthread_rwlock_unlock(&cache->nodes_lock);
}

bool node_cache_is_loaded(struct node_cache *cache)
{
    const bool is_loaded = node_cache_lock(cache) != NULL;
    node_cache_unlock(cache);
    return is_loaded;
}

void node_cache_note_unknown_node(struct node_cache *cache)
{
    pthread_mutex_lock(&cache->lock);
    cache->unknown_node_seen = true;
    pthread_mutex_unlock(&cache->lock);
}

double node_cache_age(struct node_cache *cache)
{
    pthread_mutex_lock(&cache->lock);
    double age = clock_now() - cache->current_at;
    pthread_mutex_unlock(&cache->lock);
    return age;
}

/* Releases the write lock. */
static void end_update(struct node_cache *cache, bool may_have_other_platforms)
{
    if (cache->observer)
        cache->observer(cache->context, cache->nodes, may_have_other_platforms);
    pthread_rwlock_unlock(&cache->nodes_lock);

    pthread_mutex_lock(&cache->lock);
    cache->current_at = clock_now();
    cache->unknown_node_seen = false;
    pthread_mutex_unlock(&cache->lock);
}

void node_cache_mark_current(struct node_cache *cache)
{
    pthread_rwlock_wrlock(&cache->nodes_lock);
    end_update(cache, false);
}

bool node_cache_take_unknown_node_seen(struct node_cache *cache)
{
    pthread_mutex_lock(&cache->lock);
    bool unknown_node_seen = cache->unknown_node_seen;
    cache->unknown_node_seen = false;
    pthread_mutex_unlock(&cache->lock);
    return unknown_node_seen;
}

void node_cache_replace(struct node_cache *cache, osfilter_nodes *nodes)
{
    pthread_rwlock_wrlock(&cache->nodes_lock);
    osfilter_nodes *old = cache->nodes;
    cache->nodes = nodes;
    end_update(cache, true);
    cache->lib->nodes_free(old);
}

struct platform_words {
    char text[96]; /* empty where there is no such node; no known name is cut short */
};

static struct platform_words platform_of_node(const struct node_cache *cache, struct text name)
{
    const struct plugin *lib = cache->lib;
    struct platform_words words = { "" };
    size_t i;
    if (lib->nodes_find(cache->nodes, name.data, name.len, &i) == OSFILTER_OK)
        snprintf(words.text, sizeof words.text, "%.24s/%.24s:%.40s",
                 lib->nodes_os(cache->nodes, i, NULL), lib->nodes_arch(cache->nodes, i, NULL),
                 lib->nodes_build(cache->nodes, i, NULL));
    return words;
}

osfilter_status node_cache_put(struct node_cache *cache, struct text name, struct text node,
                               osfilter_error *error)
{
    pthread_rwlock_wrlock(&cache->nodes_lock);
    const struct platform_words before = platform_of_node(cache, name);
    osfilter_status status = cache->lib->nodes_put(cache->nodes, node.data, node.len, error);
    const struct platform_words after = platform_of_node(cache, name);
    if (status == OSFILTER_OK)
        end_update(cache, strcmp(before.text, after.text) != 0);
    else
        pthread_rwlock_unlock(&cache->nodes_lock);
    return status;
}

void node_cache_remove(struct node_cache *cache, struct text name)
{
    pthread_rwlock_wrlock(&cache->nodes_lock);
    cache->lib->nodes_remove(cache->nodes, name.data, name.len);
    end_update(cache, true);
}
