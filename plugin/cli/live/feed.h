/* Hands pages from a thread that fetches them to the walk that reads them, so that each is fetched
 * while the last is read. No more than two are held. */
#ifndef CLI_LIVE_FEED_H
#define CLI_LIVE_FEED_H

#include <pthread.h>

#include "cli/input/walk.h"

enum feed_state {
    FEED_WANTS_PAGE,
    FEED_HAS_PAGE, /* which the walk may be reading */
    FEED_FINISHED,
    FEED_FAILED,
    FEED_ABANDONED,
};

/* Starts zeroed. */
struct feed {
    struct pages pages;
    bool (*fetch)(void *context);
    void *context;
    pthread_t thread;
    bool has_thread;

    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct buffer page;
    enum feed_state state;
};

/* Runs `fetch` in a thread. It returns false, having complained, unless it has fetched all. */
bool feed_start(struct feed *feed, bool (*fetch)(void *context), void *context);

/* For that thread: swaps `page` for one that has been read. False if no more are wanted. */
bool feed_put(struct feed *feed, struct buffer *page);

void feed_stop(struct feed *feed);

#endif
