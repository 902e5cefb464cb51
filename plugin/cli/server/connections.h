/* Every open connection of a port, and how long each has kept us waiting. libmicrohttpd's own
 * time-out starts again at every byte, so it would let a slow client stay for ever. */
#ifndef CLI_SERVER_CONNECTIONS_H
#define CLI_SERVER_CONNECTIONS_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/queue.h>

enum phase {
    PHASE_IDLE,
    PHASE_RECEIVING,
    PHASE_ANSWERING,
    PHASE_CLOSING, /* final */
};

struct connection {
    LIST_ENTRY(connection) link;
    int socket;
    enum phase phase;
    double since;
    atomic_bool is_held_back; /* we are not reading it, so the wait is not the client's doing */
};

struct connections {
    pthread_mutex_t lock;
    LIST_HEAD(, connection) all;
    size_t limit;
    size_t count; /* without those that are closing */
    size_t evicted;
};

#define CONNECTIONS_INITIALIZER   \
    {                             \
        PTHREAD_MUTEX_INITIALIZER \
    }

/* At the limit this closes the connection that has waited longest, so stalled clients shut nobody
 * out. Remove a connection before its socket is closed. */
void connections_add(struct connections *set, struct connection *connection, int socket);
void connections_remove(struct connections *set, struct connection *connection);

void connection_set_phase(struct connections *set, struct connection *connection, enum phase phase);

/* Closes those that have been idle for `idle_limit` seconds, or are too slow with a request.
 * Returns how many are left. */
size_t connections_expire(struct connections *set, double idle_limit);

size_t connections_count(struct connections *set);

#endif
