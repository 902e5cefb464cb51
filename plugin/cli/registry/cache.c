#include "cli/registry/cache.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <sys/queue.h>

#include "cli/util/clock.h"
#include "cli/util/memory.h"

struct cache_entry {
    struct text key; /* first, so that a key can be searched for as an entry */
    struct text value;
    double expires_at;
    TAILQ_ENTRY(cache_entry) by_use;
    char bytes[];
};

/* A key whose value some thread is making. */
struct cache_claim {
    struct text key;
    LIST_ENTRY(cache_claim) others;
};

struct cache {
    pthread_mutex_t lock;
    pthread_cond_t claim_ended;
    void *tree; /* and no hash table, since pods' authors choose the keys */
    TAILQ_HEAD(, cache_entry) oldest_first;
    LIST_HEAD(, cache_claim) claims;
    size_t bytes;
    size_t max_bytes;
};

int cache_compare_keys(const void *left, const void *right)
{
    const struct text *a = left, *b = right;
    return a->len == b->len ? memcmp(a->data, b->data, a->len) : a->len < b->len ? -1 : 1;
}

static size_t cost_of(const struct cache_entry *entry)
{
    const size_t tree_node_and_malloc = 64;
    return sizeof *entry + entry->key.len + entry->value.len + tree_node_and_malloc;
}

struct cache *cache_new(size_t max_bytes)
{
    struct cache *cache = malloc(sizeof *cache);
    if (!cache)
        return NULL;
    *cache = (struct cache){ .lock = PTHREAD_MUTEX_INITIALIZER, .max_bytes = max_bytes };
    clock_condition_init(&cache->claim_ended);
    TAILQ_INIT(&cache->oldest_first);
    return cache;
}

void cache_free(struct cache *cache)
{
    if (!cache)
        return;
    tdestroy(cache->tree, free);
    pthread_cond_destroy(&cache->claim_ended);
    free(cache);
}

static struct cache_entry *find(struct cache *cache, struct text key)
{
    struct cache_entry **found = tfind(&key, &cache->tree, cache_compare_keys);
    return found ? *found : NULL;
}

static void drop(struct cache *cache, struct cache_entry *entry)
{
    tdelete(entry, &cache->tree, cache_compare_keys);
    TAILQ_REMOVE(&cache->oldest_first, entry, by_use);
    cache->bytes -= cost_of(entry);
    free(entry);
}

static const struct cache_entry *use(struct cache *cache, struct text key, double time)
{
    struct cache_entry *entry = find(cache, key);
    if (!entry || entry->expires_at <= time)
        return NULL;
    TAILQ_REMOVE(&cache->oldest_first, entry, by_use);
    TAILQ_INSERT_TAIL(&cache->oldest_first, entry, by_use);
    return entry;
}

static bool copy_value(struct cache *cache, struct text key, double time, struct buffer *out)
{
    const struct cache_entry *entry = use(cache, key, time);
    return entry && buffer_append(out, entry->value.data, entry->value.len);
}

bool cache_get_as_of(struct cache *cache, struct text key, double time, struct buffer *out)
{
    pthread_mutex_lock(&cache->lock);
    bool is_found = copy_value(cache, key, time, out);
    pthread_mutex_unlock(&cache->lock);
    return is_found;
}

bool cache_get(struct cache *cache, struct text key, struct buffer *out)
{
    return cache_get_as_of(cache, key, clock_now(), out);
}

bool cache_peek_as_of(struct cache *cache, struct text key, double time, void *head, size_t size)
{
    pthread_mutex_lock(&cache->lock);
    const struct cache_entry *entry = use(cache, key, time);
    if (entry)
        memcpy(head, entry->value.data, size);
    pthread_mutex_unlock(&cache->lock);
    return entry != NULL;
}

bool cache_has(struct cache *cache, struct text key)
{
    char unused;
    return cache_peek_as_of(cache, key, clock_now(), &unused, 0);
}

static struct cache_entry *make_entry(struct text key, struct text value, double seconds)
{
    struct cache_entry *entry = malloc(sizeof *entry + key.len + value.len);
    if (!entry)
        return NULL;
    entry->key = (struct text){ memcpy(entry->bytes, key.data, key.len), key.len };
    entry->value =
        (struct text){ memcpy(entry->bytes + key.len, value.data, value.len), value.len };
    entry->expires_at = clock_now() + seconds;
    return entry;
}

void cache_put(struct cache *cache, struct text key, struct text value, double seconds)
{
    struct cache_entry *entry = seconds > 0 ? make_entry(key, value, seconds) : NULL;
    pthread_mutex_lock(&cache->lock);
    struct cache_entry *old = find(cache, key);
    if (old)
        drop(cache, old);
    if (entry && tsearch(entry, &cache->tree, cache_compare_keys)) {
        TAILQ_INSERT_TAIL(&cache->oldest_first, entry, by_use);
        cache->bytes += cost_of(entry);
    } else {
        free(entry);
    }
    while (cache->bytes > cache->max_bytes)
        /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): TAILQ_REMOVE moves the head on */
        drop(cache, TAILQ_FIRST(&cache->oldest_first));
    pthread_mutex_unlock(&cache->lock);
}

static bool is_claimed(const struct cache *cache, struct text key)
{
    const struct cache_claim *claim = LIST_FIRST(&cache->claims);
    while (claim && !text_equal(claim->key, key))
        claim = LIST_NEXT(claim, others);
    return claim != NULL;
}

bool cache_get_or_make(struct cache *cache, struct text key, double deadline,
                       double (*make)(void *context, struct buffer *out), void *context,
                       struct buffer *out)
{
    struct cache_claim claim = { key };
    bool is_found, is_in_time = true;
    out->len = 0;
    pthread_mutex_lock(&cache->lock);
    while (!(is_found = copy_value(cache, key, clock_now(), out)) && is_in_time &&
           is_claimed(cache, key))
        is_in_time = clock_wait(&cache->claim_ended, &cache->lock, deadline);
    if (!is_found && is_in_time)
        LIST_INSERT_HEAD(&cache->claims, &claim, others);
    pthread_mutex_unlock(&cache->lock);
    if (is_found || !is_in_time)
        return is_found;

    const size_t failures = memory_failures();
    double seconds = make(context, out);
    bool is_made = seconds >= 0 && memory_failures() == failures;
    if (is_made)
        cache_put(cache, key, buffer_text(out), seconds);
    pthread_mutex_lock(&cache->lock);
    LIST_REMOVE(&claim, others);
    pthread_cond_broadcast(&cache->claim_ended);
    pthread_mutex_unlock(&cache->lock);
    /* NOLINTNEXTLINE(clang-analyzer-core.StackAddressEscape): LIST_REMOVE has unlinked it */
    return is_made;
}

size_t cache_bytes(struct cache *cache)
{
    pthread_mutex_lock(&cache->lock);
    size_t bytes = cache->bytes;
    pthread_mutex_unlock(&cache->lock);
    return bytes;
}
