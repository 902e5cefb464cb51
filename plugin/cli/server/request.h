/* One HTTP request, from its headers to its response. */
#ifndef CLI_SERVER_REQUEST_H
#define CLI_SERVER_REQUEST_H

#include <microhttpd.h>
#include <stdatomic.h>

#include "cli/server/connections.h"
#include "cli/server/service.h"
#include "cli/server/tls.h"

/* What all of a server's requests share. */
struct server {
    const struct service *service;
    struct tls *tls;
    struct connections *connections;
    bool is_dry_run;
    atomic_bool is_draining;
    atomic_size_t pooled_bytes;
};

/* A zeroed request holds nothing. */
struct server_request {
    const struct route *route;
    const struct probe *probe;
    const char *path; /* static; "other" if it is no route or probe */
    double start;

    struct buffer body;
    size_t pooled_bytes;

    /* The response: the library's reply, or else text. A status that is set early is a refusal. */
    unsigned status;
    const char *allowed_methods;
    osfilter_reply *reply;
    struct buffer text;
};

/* Shows each route's counts at 0, so that an alert sees the first refusal. */
void request_start_metrics(const struct route *routes);

/* Blocks until it is the body's turn. False if it is to be answered at once, with its body unread. */
bool request_start(struct server_request *request, struct server *server,
                   struct MHD_Connection *http, const char *method, const char *path,
                   bool is_health_only);
void request_receive(struct server_request *request, struct server *server, struct text piece);
bool request_answer(struct server_request *request, struct server *server,
                    struct MHD_Connection *http);

/* Once the response has been sent, or the connection lost. */
void request_release(struct server_request *request, struct server *server);

#endif
