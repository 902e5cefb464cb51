/* GET requests to the API server, through libcurl. For one thread. */
#ifndef CLI_KUBE_API_H
#define CLI_KUBE_API_H

#include <curl/curl.h>

#include "cli/kube/access.h"

/* A zeroed one may be closed. */
struct api {
    struct access access;
    CURLM *multi; /* keeps the connection between requests */
};

struct api_request {
    const char *path;   /* with its query */
    long silence_limit; /* seconds without a byte before the connection counts as dead */

    /* Takes each piece of a 200 response; false ends the request. */
    bool (*receive)(void *context, struct text piece);
    /* Asked ten times a second; true ends the request. */
    bool (*should_end)(void *context);
    void *context;
};

struct api_result {
    enum {
        API_DONE,        /* a 200 response, to its end */
        API_ENDED,       /* by one of the callbacks */
        API_REFUSED,     /* another status */
        API_CUT,         /* the response broke off, or went silent */
        API_UNREACHABLE, /* there was no response */
    } outcome;
    long status;
    double retry_after; /* seconds; 0 if the server named none */
};

/* Describes a failure in `problem`, which never holds a secret. */
struct api_result api_get(struct api *api, const struct api_request *request,
                          struct buffer *problem);

/* Appends "&name=value", encoded for a URL. */
void api_put_parameter(struct buffer *path, const char *name, struct text value);

/* Closes the connection and forgets the access. */
void api_close(struct api *api);

#endif
