/* Bytes by key, within a limit on memory: the least recently used go first. For any thread. */
#ifndef CLI_REGISTRY_CACHE_H
#define CLI_REGISTRY_CACHE_H

#include "common/buffer.h"

struct cache *cache_new(size_t max_bytes);
void cache_free(struct cache *cache);

/* Appends the value to `out`. False if there is none, or it has expired. */
bool cache_get(struct cache *cache, struct text key, struct buffer *out);
bool cache_has(struct cache *cache, struct text key);

/* For a value that had not expired at `time`, by clock_now(). The second copies only the
 * value's first bytes, which it must have. */
bool cache_get_as_of(struct cache *cache, struct text key, double time, struct buffer *out);
bool cache_peek_as_of(struct cache *cache, struct text key, double time, void *head, size_t size);

/* Keeps it for that long, which may be INFINITY. With 0, only the old value is dropped. */
void cache_put(struct cache *cache, struct text key, struct text value, double seconds);

/* cache_get(), or else `make`, which one thread at a time runs for a key while the others wait for
 * its value. It fills `out`, which starts empty, and returns the seconds to keep that, or CACHE_FAILED.
 * False if it failed, or the deadline passed while waiting. */
#define CACHE_FAILED (-1.0)
bool cache_get_or_make(struct cache *cache, struct text key, double deadline,
                       double (*make)(void *context, struct buffer *out), void *context,
                       struct buffer *out);

size_t cache_bytes(struct cache *cache);

/* For tsearch(), of structs that start with their key as a struct text. */
int cache_compare_keys(const void *left, const void *right);

#endif
