/* Images from the cache, which look-ups at their registries fill. For any thread. */
#ifndef CLI_WEBHOOK_LOOKUPS_H
#define CLI_WEBHOOK_LOOKUPS_H

#include "cli/registry/registry.h"
#include "cli/webhook/fetches.h"

/* `tag_seconds` is how long a tag's answer is used before the registry is asked again. */
struct lookups *lookups_new(struct registry *registry, double tag_seconds);

/* Ends those in flight. NULL is ignored. */
void lookups_free(struct lookups *lookups);

/* All that a review holds of an image: the answer stays in the cache. Starts zeroed but for its
 * name. Free `key`. */
struct wanted_image {
    struct text name;
    struct buffer key;
    struct fetch_ticket ticket;
    bool is_host_silent; /* so the review does not wait for it */
};

/* Never blocks. Requests a look-up, unless the cache's answer is fresh. `keyring` has the pod's own
 * logins, and is not kept. Withdraw once the wait is over. */
void lookups_start(struct lookups *lookups, struct text keyring, struct waiter *waiter,
                   struct wanted_image *image);
void lookups_withdraw(struct lookups *lookups, struct wanted_image *image);

/* Fills a zeroed answer with what is known by now. Expired platforms take the place of a failure
 * that says nothing of the image, with a caveat that is written in `caveat`. Returns the time until
 * which the answer is fresh, if it is of platforms, and else 0. */
double lookups_answer(struct lookups *lookups, const struct waiter *waiter,
                      const struct wanted_image *image, struct image_answer *answer,
                      struct buffer *caveat);

/* For the metrics: what a review had of its images. */
void lookups_count(enum image_outcome outcome, size_t images);

void lookups_write_metrics(struct lookups *lookups, struct buffer *out);

#endif
