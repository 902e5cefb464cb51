/* What a command gives the server: its routes, and what they share. */
#ifndef CLI_SERVER_SERVICE_H
#define CLI_SERVER_SERVICE_H

#include "cli/util/loader.h"

struct posted {
    struct text body;
    double received_at;
    double timeout; /* seconds that the sender will wait, by its `timeout` parameter; or 0 */
    /* With more handlers than this waiting, too few connections would be left for other requests. */
    size_t most_waiting;
};

/* A handler returns the library's status. On success it has set *reply, which the server sends and
 * frees; otherwise the server answers with `error`. Handlers run on many threads at once. */
struct route {
    const char *path;
    osfilter_status (*post)(void *context, const struct posted *posted, osfilter_reply **reply,
                            osfilter_error *error);
};

struct service {
    const struct plugin *lib;
    const struct route *routes; /* ends with `{ 0 }` */
    void *context;

    size_t max_body;
    /* Each request may hold this much. What they hold beyond it comes out of one pool, of twice
     * `max_body`; so memory is bounded, and large requests cannot starve ordinary ones. */
    size_t ordinary_body;
    /* Each connection's, for its headers and for reading. */
    size_t connection_buffer;

    /* May be NULL. Blocks while a body of this declared length should not be read yet. */
    void (*await_turn)(void *context, size_t body_len);
    bool (*is_ready)(void *context); /* may be NULL */
    void (*write_metrics)(void *context, struct buffer *out);
};

#endif
