/* One HTTP request, from its headers to its response. */
#ifndef CLI_SERVER_REQUEST_H
#define CLI_SERVER_REQUEST_H

#include <stdatomic.h>

#include "cli/server/service.h"
#include "cli/server/tls.h"

/* What all of a server's requests share. */
struct server {
    const struct service *service;
    struct tls *tls;
    struct connections *connections;
    bool is_dry_run;
    atomic_bool is_draining;
};

struct server_request {
    struct server *server;
    const struct route *route;
    const struct probe *probe;
    const char *path;    /* static; "other" if it is no route or probe */
    size_t declared_len; /* 0 if the body comes in chunks */
    struct buffer body;
    struct posted posted;

    /* The response: the library's reply, or else text. A status that is set early is a refusal. */
    unsigned status;
    const char *allowed_methods;
    osfilter_reply *reply;
    struct buffer text;
};

/* Shows each route's counts at 0, so that an alert sees the first refusal. */
void request_start_metrics(const struct route *routes);

/* False if it is to be answered at once, with its body unread. */
bool request_start(struct server_request *request, struct server *server,
                   struct connection *connection, const char *method, const char *path,
                   bool is_health_only);

/* Takes the piece only if its turn is now. */
enum turn request_receive(struct server_request *request, struct text piece);

/* Queues the response, or suspends the connection. False if that must be closed. */
bool request_answer(struct server_request *request);

/* Once the response has been sent, or the connection lost. */
void request_finish(struct server_request *request);

#endif
