/* What a command gives the server: its routes, and what they share. */
#ifndef CLI_SERVER_SERVICE_H
#define CLI_SERVER_SERVICE_H

#include "cli/server/connections.h"
#include "cli/util/loader.h"

/* It stays in place until it is answered or forgotten. */
struct posted {
    struct connection *connection;
    struct text body;
    double received_at;
    double timeout; /* seconds that the sender will wait, by its `timeout` parameter; or 0 */
    /* With more requests than this waiting, too few connections would be left for others. */
    size_t most_waiting;

    /* The handler's own, and zero at its first call. */
    void *state;
    double deadline;
};

/* A handler returns the library's status. On success it has set *reply, which the server sends and
 * frees; otherwise the server answers with `error`.
 *
 * It shares its thread with many connections, and so never blocks. To wait, it succeeds with no reply.
 * It is then called again after connection_wake(), at the deadline, or sooner; and what the request
 * holds meanwhile is the service's to bound. */
struct route {
    const char *path;
    osfilter_status (*post)(void *context, struct posted *posted, osfilter_reply **reply,
                            osfilter_error *error);
};

struct service {
    const struct plugin *lib;
    const struct route *routes; /* ends with `{ 0 }` */
    void *context;

    size_t max_body;
    /* Each request may hold this much, and so may its socket. For more it needs room, of which all
     * share `max_body`; so memory is bounded, and large requests cannot hold up ordinary ones. */
    size_t ordinary_body;
    size_t connection_buffer; /* for each connection's headers, and for reading */

    /* Frees a request's `state`, once it is answered or its connection is lost. */
    void (*forget)(void *context, void *state);
    bool (*is_ready)(void *context);
    void (*write_metrics)(void *context, struct buffer *out);
};

#endif
