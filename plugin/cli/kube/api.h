/* GET requests to the API server. Any number of threads may make them. */
#ifndef CLI_KUBE_API_H
#define CLI_KUBE_API_H

#include <pthread.h>

#include "cli/http/client.h"
#include "cli/kube/access.h"

/* A zeroed one may be closed. */
struct api {
    struct http_client *client;
    pthread_mutex_t lock; /* over the token, which is read again for each request */
    struct access access;
    const char *proxy; /* this and `tls` point into `access` */
    struct http_tls tls;
};

/* A NULL `kubeconfig` means the pod's service account. Complains on failure.
 * Called again while no request runs, it replaces the access, or on failure keeps the old. */
bool api_open(struct api *api, const char *kubeconfig);
void api_close(struct api *api);

struct api_result {
    enum http_outcome outcome;
    long status;
    double retry_after;
};

/* `path` has its query. Of `request`, give the silence limit and the callbacks.
 * Describes a failure in `problem`, which never holds a secret. */
struct api_result api_get(struct api *api, const char *path, struct http_request request,
                          struct buffer *problem);

#endif
