/* A review works only while it has a slot, and has none while it waits. There are few, so the
 * memory that the work takes does not grow with the connections.
 *
 * A slot keeps its set of images from one review to the next. That set is no authority: it may hold
 * what has expired, or was read with another pod's logins. */
#ifndef CLI_WEBHOOK_SLOTS_H
#define CLI_WEBHOOK_SLOTS_H

#include <pthread.h>

#include "cli/webhook/lookups.h"

struct slot {
    pthread_mutex_t lock;
    const struct plugin *lib;
    osfilter_images *set; /* NULL until the first image */
    struct cache *stamps; /* by name, of the answers in the set */
    size_t bytes;
};

/* Large reviews can take long, and so hold up only each other. */
struct slots {
    struct slot first, second, for_large;
    pthread_mutex_t ordinary_line, large_line; /* for slots_await_turn() */
};

void slots_start(struct slots *slots, const struct plugin *lib);
void slots_release(struct slots *slots);

/* Blocks until one is free. */
struct slot *slot_take(struct slots *slots, size_t body_len);
void slot_return(struct slot *slot);

/* Blocks until a slot is free, so that bodies are read no faster than they are judged. It keeps no
 * slot for the caller, so a client that then stalls holds up nobody. */
void slots_await_turn(struct slots *slots, size_t body_len);

/* That of the answer in its set. */
struct answer_stamp slot_stamp(const struct slot *slot, struct text name);

/* Puts the answer in its set. A failure counts as one of memory. */
void slot_put(struct slot *slot, const struct wanted_image *image, struct image_answer *answer);

#endif
