/* The reviews that wait for a registry or for the API server, within one budget of memory and of
 * connections. When it is spent, the namespace that holds most gives way. For any thread. */
#ifndef CLI_WEBHOOK_WAITING_H
#define CLI_WEBHOOK_WAITING_H

#include <pthread.h>
#include <sys/queue.h>

#include "cli/server/service.h"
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
    const struct posted *posted; /* what was fresh when that arrived stays good for it */
    struct text namespace;
    size_t bytes; /* all that it holds; not to be changed while it is in the room */

    bool is_dismissed; /* for the budget's sake; it waits no more */
    size_t awaited;
    struct tenant *tenant; /* NULL outside the room */
    LIST_ENTRY(waiter) others;
};

/* The start and the end of something that it awaits. */
void waiter_expect(struct waiter *waiter);
void waiter_notify(struct waiter *waiter);

/* Whether it awaits something, and has time and room to. It is then in the room, and its connection
 * is woken when all has ended, or it is dismissed. Ask again until this is false. */
bool waiter_must_wait(struct waiter *waiter);

void waiting_write_metrics(struct waiting_room *room, struct buffer *out);

#endif
