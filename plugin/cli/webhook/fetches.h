/* Requests to other servers that fill the cache. Each runs on a thread of its own, serves every
 * review that wants its key, and goes on after they have stopped waiting. One that finds no place
 * is queued for as long as a review waits for it. For any thread. */
#ifndef CLI_WEBHOOK_FETCHES_H
#define CLI_WEBHOOK_FETCHES_H

#include "cli/webhook/waiting.h"

/* What to fetch. Only `run` reads the last two. */
struct fetch_order {
    struct text key;
    struct text host;
    struct text name;
    struct text logins;
};

/* How many may run at once. A namespace also takes no place while it has as many as are free, in
 * all or at that host, so that some are left for the next. */
struct fetch_places {
    size_t in_all;
    size_t per_host;
    size_t per_namespace;
};

/* The texts that `run` is given have terminators. */
struct fetches *fetches_new(struct fetch_places places,
                            void (*run)(void *context, const struct fetch_order *order),
                            void *context);

/* Waits for those that run. NULL is ignored. */
void fetches_free(struct fetches *fetches);

/* A review's interest in a fetch. Starts zeroed, and may not move while it is in use. */
struct fetch_ticket {
    struct waiter *waiter;
    /* NULL once the fetch has started. Until then, the limit that keeps it queued, as words that
     * follow "too many are in flight". */
    const char *limit;
    struct fetch *fetch;
    LIST_ENTRY(fetch_ticket) of_fetch;
    TAILQ_ENTRY(fetch_ticket) in_queue;
};

/* Never blocks, and copies the order. The waiter is notified when the fetch has ended. */
void fetches_request(struct fetches *fetches, const struct fetch_order *order,
                     struct waiter *waiter, struct fetch_ticket *ticket);

/* Must follow each request. A ticket that was never used is ignored. */
void fetches_withdraw(struct fetches *fetches, struct fetch_ticket *ticket);

/* For a fetch that no review waits for. It does nothing if there is no place. */
void fetches_start(struct fetches *fetches, const struct fetch_order *order);

size_t fetches_in_flight(struct fetches *fetches);

#endif
