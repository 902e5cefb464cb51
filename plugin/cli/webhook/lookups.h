/* For the webhook: images from the cache, or from a look-up on a thread of its own, which equal
 * requests share and which goes on after they have stopped waiting. For any thread. */
#ifndef CLI_WEBHOOK_LOOKUPS_H
#define CLI_WEBHOOK_LOOKUPS_H

#include "cli/registry/registry.h"

/* `tag_seconds` is how long a tag's answer is used before the registry is asked again. */
struct lookups *lookups_new(struct registry *registry, double tag_seconds);

/* Ends those in flight. NULL is ignored. */
void lookups_free(struct lookups *lookups);

/* Starts zeroed but for its name. */
struct wanted_image {
    struct text name;
    struct image_answer answer; /* until the wait is over, what to fall back on */
    struct lookup *awaited;
};

/* Never blocks. `keyring` has the pod's own logins, and is not kept. */
void lookups_start(struct lookups *lookups, struct text namespace, struct text keyring,
                   struct wanted_image *image);

/* Must follow each start. It leaves an answer, whose text the caller frees. */
void lookups_await(struct lookups *lookups, struct wanted_image *image, double deadline);

void lookups_write_metrics(struct lookups *lookups, struct buffer *out);

#endif
