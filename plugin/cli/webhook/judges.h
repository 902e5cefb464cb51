/* A review works only while it has a judge, and has none while it waits. There are few, so the
 * memory that the work takes does not grow with the connections.
 *
 * A judge keeps its set of images from one review to the next. That set is no authority: it may hold
 * what has expired, or was read with another pod's logins. */
#ifndef CLI_WEBHOOK_JUDGES_H
#define CLI_WEBHOOK_JUDGES_H

#include <pthread.h>

#include "cli/webhook/lookups.h"

struct judge {
    pthread_mutex_t lock;
    const struct plugin *lib;
    osfilter_images *set; /* NULL until the first image */
    struct cache *stamps; /* by name, of the answers in the set */
    size_t bytes;
};

/* Large reviews can take long, and so hold up only each other. */
struct judges {
    struct judge first, second, for_large;
    pthread_mutex_t ordinary_line, large_line; /* for judges_await_turn() */
};

void judges_start(struct judges *judges, const struct plugin *lib);
void judges_release(struct judges *judges);

/* Blocks until one is free. */
struct judge *judge_take(struct judges *judges, size_t body_len);
void judge_return(struct judge *judge);

/* Blocks until a judge is free, so that bodies are read no faster than they are judged. It keeps no
 * judge for the caller, so a client that then stalls holds up nobody. */
void judges_await_turn(struct judges *judges, size_t body_len);

/* That of the answer in its set. */
struct answer_stamp judge_stamp(const struct judge *judge, struct text name);

/* Puts the answer in its set. A failure counts as one of memory. */
void judge_learn(struct judge *judge, const struct wanted_image *image,
                 struct image_answer *answer);

#endif
