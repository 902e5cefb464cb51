/* One listening port: libmicrohttpd, with a thread for each connection so that handlers may wait. */
#ifndef CLI_SERVER_PORT_H
#define CLI_SERVER_PORT_H

#include "cli/server/request.h"

struct port {
    struct site *site;
    struct connections connections;
    bool is_health_only; /* and so without TLS */
    struct MHD_Daemon *daemon;
    int quiesced_socket;
};

/* Complains of `flag` on failure. */
bool port_open(struct port *port, const char *flag, const char *address);

/* Takes in the connections that the kernel has already accepted, and refuses any more. */
void port_stop_accepting(struct port *port);

/* Does nothing if it is not open. */
void port_close(struct port *port);

#endif
