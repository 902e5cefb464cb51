#include "cli/server/connections.h"

#include <sys/socket.h>

#include "cli/server/stack.h"
#include "cli/util/clock.h"
#include "cli/util/terminal.h"
#include "common/bounds.h"

/* The connection's own thread then sees the end of the stream, and cleans up. */
static void disconnect(struct connections *set, struct connection *connection)
{
    shutdown(connection->socket, SHUT_RDWR);
    connection->phase = PHASE_CLOSING;
    set->count--;
}

static struct connection *longest_waiting(const struct connections *set)
{
    struct connection *longest = NULL;
    for (struct connection *c = LIST_FIRST(&set->all); c; c = LIST_NEXT(c, link))
        if (c->phase < PHASE_ANSWERING && !atomic_load(&c->is_held_back) &&
            (!longest || c->since <= longest->since))
            longest = c;
    return longest;
}

void connections_add(struct connections *set, struct connection *connection, int socket)
{
    *connection = (struct connection){ .socket = socket, .since = clock_now() };
    pthread_mutex_lock(&set->lock);
    LIST_INSERT_HEAD(&set->all, connection, link);
    if (++set->count > set->limit) {
        disconnect(set, longest_waiting(set));
        set->evicted++;
    }
    pthread_mutex_unlock(&set->lock);
}

void connections_remove(struct connections *set, struct connection *connection)
{
    pthread_mutex_lock(&set->lock);
    LIST_REMOVE(connection, link);
    set->count -= connection->phase != PHASE_CLOSING;
    pthread_mutex_unlock(&set->lock);
}

void connection_set_phase(struct connections *set, struct connection *connection, enum phase phase)
{
    double now = clock_now();
    lock_trimming_stack(&set->lock);
    if (connection->phase != PHASE_CLOSING) {
        connection->phase = phase;
        connection->since = now;
    }
    pthread_mutex_unlock(&set->lock);
}

size_t connections_expire(struct connections *set, double idle_limit)
{
    size_t slow = 0;
    double now = clock_now();
    pthread_mutex_lock(&set->lock);
    for (struct connection *c = LIST_FIRST(&set->all); c; c = LIST_NEXT(c, link)) {
        bool is_idle = c->phase == PHASE_IDLE;
        if (c->phase != PHASE_CLOSING &&
            now - c->since >= (is_idle ? idle_limit : MAX_REQUEST_SECONDS)) {
            disconnect(set, c);
            slow += !is_idle;
        }
    }
    size_t left = set->count, evicted = set->evicted;
    set->evicted = 0;
    pthread_mutex_unlock(&set->lock);

    if (slow > 0)
        complain("closed %zu connection(s) at the limit of %d s for a request or its response",
                 slow, MAX_REQUEST_SECONDS);
    if (evicted > 0)
        complain("closed the %zu longest-waiting connection(s) at the limit of %zu", evicted,
                 set->limit);
    return left;
}

size_t connections_count(struct connections *set)
{
    pthread_mutex_lock(&set->lock);
    size_t count = set->count;
    pthread_mutex_unlock(&set->lock);
    return count;
}
