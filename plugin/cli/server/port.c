#include "cli/server/port.h"

#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "cli/server/listener.h"
#include "cli/util/terminal.h"
#include "common/bounds.h"

struct port_client {
    struct connection connection;
    struct tls_credentials *credentials;
    bool has_wide_socket;
    struct server_request request;
};

static struct tls *tls_of(const struct port *port)
{
    return port->is_health_only ? NULL : port->server->tls;
}

static gnutls_session_t session_of(struct MHD_Connection *http)
{
    return MHD_get_connection_info(http, MHD_CONNECTION_INFO_GNUTLS_SESSION)->tls_session;
}

static struct port_client *client_of(struct MHD_Connection *http)
{
    return MHD_get_connection_info(http, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

/* NULL leaves the connection with no certificate, and its requests unserved. */
static struct port_client *accept_client(struct port *port, struct MHD_Connection *http)
{
    struct port_client *client = calloc(1, sizeof *client);
    if (client && tls_of(port))
        client->credentials = tls_secure(tls_of(port), session_of(http));
    if (!client || (tls_of(port) && !client->credentials)) {
        free(client);
        return NULL;
    }
    connections_add(&port->connections, &client->connection, http);
    /* The usual few clients send at full speed, and a crowd takes little of the kernel's memory. */
    client->has_wide_socket = atomic_fetch_add(&port->wide_sockets, 1) < WIDE_SOCKETS;
    if (client->has_wide_socket)
        socket_set_buffers(client->connection.socket,
                           ORDINARY_BODIES_IN_A_WIDE_SOCKET * port->server->service->ordinary_body);
    else
        atomic_fetch_sub(&port->wide_sockets, 1);
    return client;
}

static void on_connection(void *context, struct MHD_Connection *http, void **slot,
                          enum MHD_ConnectionNotificationCode event)
{
    struct port *port = context;
    struct port_client *client = *slot;
    if (event == MHD_CONNECTION_NOTIFY_STARTED) {
        *slot = accept_client(port, http);
    } else if (client) {
        connection_remove(&client->connection);
        atomic_fetch_sub(&port->wide_sockets, client->has_wide_socket);
        if (client->credentials)
            tls_finish(client->credentials, session_of(http));
        free(client);
    }
}

static void *on_request_line(void *context, const char *uri, struct MHD_Connection *http)
{
    (void)context;
    (void)uri;
    struct port_client *client = client_of(http);
    if (client)
        connection_set_phase(&client->connection, PHASE_RECEIVING);
    return NULL;
}

/* Called with the headers, then with each piece of the body, and then once more. A call that
 * suspends the connection is repeated when that is resumed. */
static enum MHD_Result on_request(void *context, struct MHD_Connection *http, const char *path,
                                  const char *method, const char *version, const char *piece,
                                  size_t *piece_len, void **slot)
{
    (void)version;
    struct port *port = context;
    struct port_client *client = client_of(http);
    if (!client)
        return MHD_NO;

    struct server_request *request = &client->request;
    if (!*slot) {
        *slot = request;
        if (request_start(request, port->server, &client->connection, method, path,
                          port->is_health_only))
            return MHD_YES;
    } else if (*piece_len > 0) {
        const enum turn turn = request_receive(request, (struct text){ piece, *piece_len });
        if (turn == TURN_NOW)
            *piece_len = 0;
        return turn == TURN_NEVER ? MHD_NO : MHD_YES;
    }
    return request_answer(request) ? MHD_YES : MHD_NO;
}

static void on_completed(void *context, struct MHD_Connection *http, void **slot,
                         enum MHD_RequestTerminationCode code)
{
    const struct port *port = context;
    (void)http;
    if (*slot)
        request_finish(*slot);
    else if (code == MHD_REQUEST_TERMINATED_WITH_ERROR) /* libmicrohttpd has refused it. */
        complain("a request's headers are malformed, or over the limit of %zu KiB",
                 port->server->service->connection_buffer >> 10);
}

/* libmicrohttpd wants a source of certificates, but each session gets its own from tls.c. */
static int no_certificate(void)
{
    return -1;
}

static struct MHD_Daemon *start_daemon(struct port *port, int socket)
{
    struct MHD_OptionItem tls_options[] = {
        { MHD_OPTION_HTTPS_CERT_CALLBACK, 0, __extension__(void *) no_certificate },
        { MHD_OPTION_HTTPS_PRIORITIES, 0, "NORMAL:-VERS-ALL:+VERS-TLS1.3:+VERS-TLS1.2" },
        { MHD_OPTION_END, 0, NULL },
    };
    /* Not epoll, with which libmicrohttpd spins while a TLS handshake waits for the client. */
    unsigned flags =
        MHD_USE_POLL_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME | (tls_of(port) ? MHD_USE_TLS : 0);

    /* clang-format off */
    return MHD_start_daemon(flags, 0, NULL, NULL, on_request, port,
        MHD_OPTION_LISTEN_SOCKET, socket,
        MHD_OPTION_CONNECTION_LIMIT, port->max_sockets,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, port->server->service->connection_buffer,
        MHD_OPTION_THREAD_POOL_SIZE, port->is_health_only ? 0U : SERVER_THREADS,
        MHD_OPTION_NOTIFY_CONNECTION, on_connection, port,
        MHD_OPTION_URI_LOG_CALLBACK, on_request_line, port,
        MHD_OPTION_NOTIFY_COMPLETED, on_completed, port,
        MHD_OPTION_ARRAY, tls_of(port) ? tls_options : &tls_options[COUNT_OF(tls_options) - 1],
        MHD_OPTION_END);
    /* clang-format on */
}

/* libmicrohttpd spins if accept() finds no descriptor, so its own limit must come first. Ours is
 * lower still, since a connection that we close keeps its socket until it is cleaned up. */
void port_set_limits(struct port *port, size_t descriptors)
{
    port->max_sockets = (unsigned)MIN(descriptors, (size_t)2 * MAX_CONNECTIONS);
    port->connections.limit = MIN(descriptors * 3 / 4, (size_t)MAX_CONNECTIONS);
    port->connections.room_limit = port->server->service->max_body;
}

bool port_open(struct port *port, const char *flag, const char *address)
{
    struct buffer bound = { 0 };
    int socket = listener_open(flag, address, &bound);
    port->quiesced_socket = -1;
    if (socket >= 0) {
        /* All start narrow, since a window that has been offered cannot be taken back. */
        socket_set_buffers(socket, port->server->service->ordinary_body);
        port->daemon = start_daemon(port, socket);
        if (port->daemon)
            inform("%s on %s://%s", port->is_health_only ? "answering probes" : "listening",
                   tls_of(port) ? "https" : "http", buffer_string(&bound));
        else
            complain("%s %s: the HTTP server did not start", flag, address);
    }
    buffer_free(&bound);
    return port->daemon != NULL;
}

void port_stop_accepting(struct port *port)
{
    port->quiesced_socket = MHD_quiesce_daemon(port->daemon);
    for (int i = 0; i < SOMAXCONN; i++) {
        struct sockaddr_storage peer;
        socklen_t len = sizeof peer;
        int socket = accept4(port->quiesced_socket, (struct sockaddr *)&peer, &len, SOCK_CLOEXEC);
        if (socket < 0)
            break;
        MHD_add_connection(port->daemon, socket, (struct sockaddr *)&peer, len);
    }
    /* It may not be closed until the daemon has stopped. */
    shutdown(port->quiesced_socket, SHUT_RDWR);
}

void port_close(struct port *port)
{
    if (!port->daemon)
        return;
    connections_close_all(&port->connections);
    MHD_stop_daemon(port->daemon);
    if (port->quiesced_socket >= 0)
        close(port->quiesced_socket);
}
