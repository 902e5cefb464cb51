/* Every open connection of a port: which are suspended, which hold room for a large body or reply,
 * and how long each has kept us waiting. libmicrohttpd's own time-out starts again at every byte,
 * so it would let a slow client stay for ever. For any thread. */
#ifndef CLI_SERVER_CONNECTIONS_H
#define CLI_SERVER_CONNECTIONS_H

#include <microhttpd.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/queue.h>

enum phase {
    PHASE_NEW, /* until its first request line, and so during the TLS handshake */
    PHASE_IDLE,
    PHASE_RECEIVING,
    PHASE_ANSWERING,
    PHASE_SENDING,
    PHASE_CLOSING, /* final */
};

struct connection {
    LIST_ENTRY(connection) link;
    struct connections *set;
    struct MHD_Connection *http;
    int socket;
    enum phase phase;
    double since;
    double lag; /* seconds for which we have waited for the client, less what its bytes earned */
    uint64_t bytes_moved;
    atomic_size_t bytes_due; /* with fewer in its socket, we are waiting for the client */

    size_t room, room_wanted;
    bool is_suspended, is_woken;
    double wake_at;
};

struct connections {
    pthread_mutex_t lock;
    LIST_HEAD(, connection) all;
    size_t limit;
    bool is_closed;
    size_t count; /* without those that are closing */
    size_t evicted;
    size_t room_limit, room_taken;
    size_t wanting_room;
};

/* At the limit this closes one that has stalled, or else the one that has waited longest for its
 * client. Remove a connection before its socket is closed. */
void connections_add(struct connections *set, struct connection *connection,
                     struct MHD_Connection *http);
void connection_remove(struct connection *connection);

void connection_set_phase(struct connection *connection, enum phase phase);

/* After each piece of a body. */
void connection_note_read(struct connection *connection);

enum turn {
    TURN_NOW,
    TURN_LATER, /* it is suspended, and libmicrohttpd will call its handler again */
    TURN_NEVER, /* it is closing */
};

/* Both are for libmicrohttpd's handler. Room goes to the smallest body first. `bytes_due` of that
 * are surely not read yet, so a client whose socket lacks them has stalled. */
enum turn connection_await_room(struct connection *connection, size_t bytes, size_t bytes_due);
enum turn connection_await_wake(struct connection *connection, double deadline);

/* Ends that wait, or else the next. */
void connection_wake(struct connection *connection);

/* For what is in memory already. False if that is more than it had, and twice the limit is taken. */
bool connection_set_room(struct connection *connection, size_t bytes);

/* Call it every TICK_SECONDS. Ends waits at their deadlines. Closes those that have been idle for
 * `idle_limit` seconds, are too slow with a request, or stall while others need their room.
 * Returns how many are left. */
#define TICK_SECONDS 0.05
size_t connections_tick(struct connections *set, double idle_limit);

/* Leaves none suspended, now or later. */
void connections_close_all(struct connections *set);

size_t connections_count(struct connections *set);

#endif
