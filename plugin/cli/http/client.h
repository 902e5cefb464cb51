/* The one HTTP client, on libcurl. Any number of threads may share a client. It prints nothing. */
#ifndef CLI_HTTP_CLIENT_H
#define CLI_HTTP_CLIENT_H

#include "cli/http/address.h"
#include "cli/http/url.h"

/* Here and in a request, a string that is NULL or empty is not given. The first three are paths. */
struct http_tls {
    const char *authority; /* trusted in place of the system's, for a proxy too */
    const char *certificate;
    const char *key;
    const char *server_name;      /* to verify, in place of the URL's host */
    const char *authority_folder; /* of hashed names, in place of the system's folder */
    bool also_trusts_system;
    bool skips_verification;
};

struct http_request {
    const char *url;
    bool is_head;
    const char *form; /* makes it a POST, which follows no redirect */
    const char *accept;
    const char *authorization; /* is sent to the origin of `url` alone */
    const char *proxy;         /* in place of the environment's */
    const char *unix_socket;   /* to connect to, with no proxy, in place of the URL's host */
    bool accepts_gzip;
    struct http_tls tls;
    unsigned max_redirects;
    double silence_limit; /* seconds without a byte before the connection counts as dead */

    /* Takes each piece of a 200 response; false ends the request. */
    bool (*receive)(void *context, struct text piece);
    /* Asked ten times a second; true ends the request. */
    bool (*should_end)(void *context);
    /* If given, a host is reached at no address of a narrower scope than this says. Connections are
     * reused, so all of a client's requests must agree. */
    enum address_scope (*allowed_scope)(void *context, const struct origin *origin);
    void *context;
};

enum http_outcome {
    HTTP_DONE,          /* a 200 response, to its end */
    HTTP_ENDED,         /* by `receive` or `should_end` */
    HTTP_REFUSED,       /* another status */
    HTTP_CUT,           /* the response broke off */
    HTTP_SILENT,        /* for `silence_limit` */
    HTTP_UNREACHABLE,   /* there was no response */
    HTTP_NO_TLS,        /* the handshake failed */
    HTTP_UNTRUSTED,     /* the server's certificate failed */
    HTTP_BAD_AUTHORITY, /* the file of authorities cannot be read */
    HTTP_OUT_OF_SCOPE,  /* the host's address is not allowed, and no connection was made */
    HTTP_BAD_REDIRECT,
};

/* Of the last request, where there were redirects. */
struct http_response {
    enum http_outcome outcome;
    long status;
    bool was_dropped;   /* the connection was made, and then lost */
    double retry_after; /* seconds; 0 if the server named none */
    struct buffer url;
    bool is_from_other_origin;
    struct buffer headers;
    struct buffer refusal; /* the start of a body whose status is not 200 */

    const char *cause; /* of a failure with no status; static, so none of it is the server's */
    char detail[256]; /* the same at more length; but for a bad redirect, it may quote the server */
};

/* NULL if libcurl does not start. Make and free clients while there is one thread. */
struct http_client *http_client_new(void);
void http_client_free(struct http_client *client);

/* Closes the connections that are kept for later requests. */
void http_client_disconnect(struct http_client *client);

/* Replaces *response, which starts zeroed and is released after its last use. */
void http_fetch(struct http_client *client, const struct http_request *request,
                struct http_response *response);
void http_response_release(struct http_response *response);

/* Appends a header's value; several are joined with commas. */
void http_response_header(const struct http_response *response, const char *name,
                          struct buffer *out);

#endif
