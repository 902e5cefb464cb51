/* A server's certificate and its clients' authority, kept up to date with their files.
 * libmicrohttpd's own trust option does not verify clients, so each session is set up here. */
#ifndef CLI_SERVER_TLS_H
#define CLI_SERVER_TLS_H

#include <pthread.h>

#include "cli/util/pem.h"
#include "common/buffer.h"

enum tls_file {
    TLS_CERTIFICATE,
    TLS_KEY,
    TLS_CLIENT_CA, /* optional */
    TLS_FILE_COUNT,
};

struct tls;

/* One version of the files. It lives while it is current, or a session uses it. */
struct tls_credentials;

/* NULL, having complained, if the files cannot be used. */
struct tls *tls_open(const char *const paths[TLS_FILE_COUNT]);
void tls_close(struct tls *tls);

/* Reads the files again. If they have changed and cannot be used, the old ones go on serving.
 * For one thread only. */
void tls_refresh(struct tls *tls);

/* NULL if the session could not be secured, and so must not be served. */
struct tls_credentials *tls_secure(struct tls *tls, gnutls_session_t session);

/* Logs why the session's client certificate was refused, if it was. */
void tls_finish(struct tls_credentials *credentials, gnutls_session_t session);

void tls_write_metrics(struct tls *tls, struct buffer *out);

#endif
