/* The reviews that wait for a registry or for the API server, within one budget of memory and of
 * connections. When it is spent, the namespace that holds most gives way. For any thread. */
#ifndef CLI_WEBHOOK_WAITING_H
#define CLI_WEBHOOK_WAITING_H

#include <pthread.h>
#include <sys/queue.h>

#include "common/buffer.h"

struct waiting_room {
    pthread_mutex_t lock;
    LIST_HEAD(, tenant) tenants; /* the namespaces that have a waiter */
    size_t count;
    size_t bytes;
};

#define WAITING_ROOM_INITIALIZER  \
    {                             \
        PTHREAD_MUTEX_INITIALIZER \
    }

/* One review. It sets the first group, and the rest starts zeroed. */
struct waiter {
    struct waiting_room *room;
    struct text namespace;
    double since; /* what was fresh then stays good for this review */
    double deadline;
    size_t most_waiters;
    size_t bytes; /* all that it holds; not to be changed while it is in the room */

    bool is_dismissed; /* for the budget's sake; it waits no more */
    size_t awaited;
    struct tenant *tenant; /* NULL outside the room */
    LIST_ENTRY(waiter) others;
    pthread_cond_t woken;
};

/* The start and the end of something that it awaits. */
void waiter_expect(struct waiter *waiter);
void waiter_notify(struct waiter *waiter);

/* Never blocks. False if it awaits nothing, or may not wait. Otherwise waiter_wait() must follow. */
bool waiter_enter(struct waiter *waiter);

/* Until all that it awaits has ended, its deadline has passed, or it is dismissed. */
void waiter_wait(struct waiter *waiter);

void waiting_write_metrics(struct waiting_room *room, struct buffer *out);

#endif
