/* The HTTP server behind both `extender` and `webhook`. */
#ifndef CLI_SERVER_SERVER_H
#define CLI_SERVER_SERVER_H

#include "cli/server/service.h"
#include "cli/server/tls.h"
#include "cli/util/flags.h"

struct server_options {
    const char *listen;
    const char *health_listen;
    const char *tls_paths[TLS_FILE_COUNT];
    bool is_dry_run;
};

struct server_flags {
    struct flag list[7];
};

struct server_flags server_flags(struct server_options *options);

/* Sets the process up for serving. Call it before starting any thread. */
void server_prepare_process(void);

/* Serves until SIGTERM, SIGINT or SIGHUP, and then drains.
 * False, having complained, if it cannot start. */
bool server_run(const struct server_options *options, const struct service *service);

#endif
