/* Fresh answers of the cache, already in the library's form, so that most reviews are read only once.
 * Whatever is here holds for every pod. All are dropped when one expires. For any thread. */
#ifndef CLI_WEBHOOK_READY_IMAGES_H
#define CLI_WEBHOOK_READY_IMAGES_H

#include <pthread.h>

#include "cli/registry/answer.h"

/* Starts zeroed but for its lock. Free `set`. */
struct ready_images {
    pthread_rwlock_t lock;
    osfilter_images *set;
    double good_until;
    size_t bytes;
};

/* NULL if there are none. The set does not change until ready_images_unlock(). */
const osfilter_images *ready_images_lock(struct ready_images *ready, double time);
void ready_images_unlock(struct ready_images *ready);

/* Does nothing while a review is reading them, which may take long. */
void ready_images_offer(struct ready_images *ready, const struct plugin *lib, struct text name,
                        struct image_answer *answer, double good_until);

#endif
