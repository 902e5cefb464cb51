#include "cli/webhook/ready_images.h"

#include <sys/param.h>

#include "cli/util/clock.h"
#include "common/bounds.h"

const osfilter_images *ready_images_lock(struct ready_images *ready, double time)
{
    pthread_rwlock_rdlock(&ready->lock);
    return time < ready->good_until ? ready->set : NULL;
}

void ready_images_unlock(struct ready_images *ready)
{
    pthread_rwlock_unlock(&ready->lock);
}

void ready_images_offer(struct ready_images *ready, const struct plugin *lib, struct text name,
                        struct image_answer *answer, double good_until)
{
    if (pthread_rwlock_trywrlock(&ready->lock) != 0)
        return;
    if (clock_now() >= ready->good_until || ready->bytes > MAX_READY_IMAGES_BYTES) {
        lib->images_free(ready->set);
        lib->images_new(&ready->set, NULL);
        ready->good_until = ready->set ? good_until : 0;
        ready->bytes = 0;
    }
    if (image_answer_put(answer, name, lib, ready->set)) {
        ready->good_until = MIN(ready->good_until, good_until);
        /* About what the set takes, where a platform's text has 16 bytes. */
        ready->bytes += 256 + name.len + 8 * answer->text.len;
    }
    pthread_rwlock_unlock(&ready->lock);
}
