/* One listening port: libmicrohttpd, with a few threads for all its connections. */
#ifndef CLI_SERVER_PORT_H
#define CLI_SERVER_PORT_H

#include "cli/server/request.h"

struct port {
    struct server *server;
    struct connections connections;
    bool is_health_only;  /* and so without TLS */
    unsigned max_sockets; /* the open connections, and those that are closing */
    atomic_uint wide_sockets;
    struct MHD_Daemon *daemon;
    int quiesced_socket;
};

/* Fits the port's limits to the file descriptors that it may use. Call it before any port opens. */
void port_set_limits(struct port *port, size_t descriptors);

/* Complains of `flag` on failure. */
bool port_open(struct port *port, const char *flag, const char *address);

/* Takes in the connections that the kernel has already accepted, and refuses any more. */
void port_stop_accepting(struct port *port);

/* Does nothing if it is not open. */
void port_close(struct port *port);

#endif
