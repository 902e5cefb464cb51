/* Requests to the API server, through kubectl. Any number of threads may make them. */
#ifndef CLI_LIVE_SESSION_H
#define CLI_LIVE_SESSION_H

#include <jansson.h>
#include <stdatomic.h>

#include "cli/http/client.h"
#include "cli/live/proxy_keeper.h"

/* Starts zeroed. */
struct session {
    struct proxy_keeper proxy;
    struct http_client *client;
    const char *namespace; /* the one to read, or NULL for all */
    struct buffer namespace_of_context;
    unsigned long page_size;
    double timeout;           /* of a request, in seconds; 0 for none */
    atomic_bool is_cancelled; /* ends every request, with no complaint */
};

/* Starts zeroed, may be used again, and is released after its last use. */
struct reply {
    long status;           /* 200 only if the whole body came; 0 if there was no answer */
    bool is_late;          /* there was none in time */
    struct buffer body;    /* of a 200 */
    struct buffer failure; /* for any other, in words */
    struct buffer resume;  /* with a 410, a token from which a list can still go on */
};

/* Complains on failure. Close it in either case. */
bool session_open(struct session *session, const struct kubectl_flags *flags, bool is_namespaced);
void session_close(struct session *session);

/* Tries again for as long as the server asks, within `seconds` in all unless that is 0.
 * Returns whether the status is 200. */
bool session_get(struct session *session, const char *path, double seconds, struct reply *reply);

/* The same for a small object. NULL on failure. */
json_t *session_get_tree(struct session *session, const char *path, struct reply *reply);

/* Makes a reply a failure, for a body that is not what was asked for. Returns false. */
bool reply_refuse(struct reply *reply, const char *cause);

/* Says that `what` cannot be had, and why. Returns false. */
bool session_complain(const struct session *session, const char *what, const struct reply *reply);
void reply_release(struct reply *reply);

/* Whether it can stand in a path or a field selector as it is. The second complains if not. */
bool is_plain_name(struct text name);
bool require_plain_name(struct text name);

#endif
