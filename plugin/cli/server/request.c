#include "cli/server/request.h"

#include <stdlib.h>
#include <sys/param.h>

#include "cli/server/log.h"
#include "cli/server/metrics.h"
#include "cli/util/clock.h"
#include "cli/util/terminal.h"
#include "common/bounds.h"
#include "common/error.h"

enum {
    CONTENT_TOO_LARGE = 413, /* libmicrohttpd's name for it depends on its version */
    LONGEST_TLS_RECORD = 16 << 10,
    HUGE_BODY = 16 << 20,
};

static struct metric requests_total =
    METRIC("osfilter_http_requests_total", "Requests answered.", "route", "code");
static struct metric request_duration =
    METRIC("osfilter_http_request_duration_seconds",
           "From a request's headers until its response is ready.", "route");

static const char *const codes[] = { "200", "400", "404", "405", "413", "500", "503" };

void request_start_metrics(const struct route *routes)
{
    for (const struct route *route = routes; route->path; route++)
        for (size_t i = 0; i < COUNT_OF(codes); i++)
            counter_add(&requests_total, LABELS(route->path, codes[i]), 0);
}

static const char *status_label(unsigned status)
{
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        if (strtoul(codes[i], NULL, 10) == status)
            return codes[i];
    return "500";
}

PRINTF_LIKE(3, 4)
static void set_text(struct server_request *request, unsigned status, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    request->status = status;
    buffer_vprintf(&request->text, format, args);
    va_end(args);
}

/* ---- Probes ---------------------------------------------------------------------------------- */

static void get_health(struct server_request *request, struct server *server)
{
    (void)server;
    set_text(request, MHD_HTTP_OK, "ok");
}

static void get_readiness(struct server_request *request, struct server *server)
{
    const struct service *service = server->service;
    if (atomic_load(&server->is_draining))
        set_text(request, MHD_HTTP_SERVICE_UNAVAILABLE, "draining");
    else if (!service->is_ready(service->context))
        set_text(request, MHD_HTTP_SERVICE_UNAVAILABLE, "the nodes are not loaded yet");
    else
        set_text(request, MHD_HTTP_OK, "ok");
}

static void get_metrics(struct server_request *request, struct server *server)
{
    struct buffer *out = &request->text;
    request->status = MHD_HTTP_OK;
    metric_write_heading(out, "osfilter_build_info", "gauge", "What is running; always 1.");
    buffer_printf(out, "osfilter_build_info{version=\"%s\",vector_path=\"%s\"} 1\n",
                  OSFILTER_VERSION, server->service->lib->vector_path());
    gauge_write(out, "osfilter_dry_run", "1 if the other metrics count what would have been done.",
                server->is_dry_run);
    gauge_write(out, "osfilter_http_connections", "Open connections.",
                (double)connections_count(server->connections));
    gauge_write(out, "osfilter_http_connection_limit", "The most that may be open.",
                (double)server->connections->limit);
    total_write(out, "osfilter_log_dropped_lines_total", "Lines that standard error did not take.",
                log_dropped_lines());
    counter_write(&requests_total, out);
    histogram_write(&request_duration, out);
    if (server->tls)
        tls_write_metrics(server->tls, out);
    server->service->write_metrics(server->service->context, out);
}

static const struct probe {
    const char *path;
    void (*get)(struct server_request *request, struct server *server);
} probes[] = {
    { "/healthz", get_health },
    { "/readyz", get_readiness },
    { "/metrics", get_metrics },
};

/* ---- Receiving ------------------------------------------------------------------------------- */

static void find_target(struct server_request *request, const struct route *routes,
                        const char *method, const char *path)
{
    const char *allowed = NULL;
    bool is_allowed = false;
    for (const struct probe *probe = probes; probe < probes + COUNT_OF(probes); probe++) {
        if (strcmp(path, probe->path) == 0) {
            request->probe = probe;
            request->path = probe->path;
            allowed = "GET, HEAD";
            is_allowed = strcmp(method, "GET") == 0 || strcmp(method, "HEAD") == 0;
        }
    }
    for (const struct route *route = routes; route && route->path; route++) {
        if (strcmp(path, route->path) == 0) {
            request->route = route;
            request->path = route->path;
            allowed = "POST";
            is_allowed = strcmp(method, "POST") == 0;
        }
    }

    if (!allowed) {
        set_text(request, MHD_HTTP_NOT_FOUND, "no such path; this port serves");
        for (const struct route *route = routes; route && route->path; route++)
            buffer_printf(&request->text, " %s", route->path);
        for (size_t i = 0; i < COUNT_OF(probes); i++)
            buffer_printf(&request->text, " %s", probes[i].path);
    } else if (!is_allowed) {
        request->allowed_methods = allowed;
        set_text(request, MHD_HTTP_METHOD_NOT_ALLOWED, "%s takes %s", request->path, allowed);
    }
}

static size_t room_for(const struct server_request *request, size_t len)
{
    return len > request->server->service->ordinary_body ? len : 0;
}

static void refuse_size(struct server_request *request)
{
    if (!request->status)
        set_text(request, CONTENT_TOO_LARGE, "the body is over the limit of %zu bytes",
                 request->server->service->max_body);
}

static void refuse_for_memory(struct server_request *request)
{
    set_text(request, MHD_HTTP_SERVICE_UNAVAILABLE,
             "the requests in progress are at the limit on memory; try again");
}

/* The API server sends whole seconds, as in "2s". */
static double timeout_of(struct MHD_Connection *http)
{
    const char *value = MHD_lookup_connection_value(http, MHD_GET_ARGUMENT_KIND, "timeout");
    char *unit = "";
    double count = value && ascii_is_digit(value[0]) ? strtod(value, &unit) : 0;
    return strcmp(unit, "s") == 0 ? count : strcmp(unit, "ms") == 0 ? count / 1000 : 0;
}

bool request_start(struct server_request *request, struct server *server,
                   struct connection *connection, const char *method, const char *path,
                   bool is_health_only)
{
    struct MHD_Connection *http = connection->http;
    *request = (struct server_request){
        server,
        .path = "other",
        .posted = { connection, .received_at = clock_now(), .timeout = timeout_of(http),
                    .most_waiting = server->connections->limit -
                                    MIN(server->connections->limit / 2, SPARE_CONNECTIONS) },
    };

    const char *length = MHD_lookup_connection_value(http, MHD_HEADER_KIND, "Content-Length");
    if (length && MHD_lookup_connection_value(http, MHD_HEADER_KIND, "Transfer-Encoding")) {
        set_text(request, MHD_HTTP_BAD_REQUEST,
                 "give Content-Length or Transfer-Encoding, not both");
        return false;
    }
    find_target(request, is_health_only ? NULL : server->service->routes, method, path);

    request->declared_len = length ? strtoul(length, NULL, 10) : 0;
    if (request->declared_len <= server->service->max_body)
        return true;
    refuse_size(request);
    return false;
}

/* A large body is read only once there is room for all of it, so none waits halfway for another. */
static enum turn await_room(struct server_request *request, size_t len_so_far)
{
    const struct service *service = request->server->service;
    const size_t declared = request->declared_len;
    if (room_for(request, MAX(declared, len_so_far)) == 0)
        return TURN_NOW;
    const size_t in_our_buffers = service->connection_buffer + LONGEST_TLS_RECORD;
    return connection_await_room(request->posted.connection,
                                 declared ? declared : service->max_body,
                                 declared - MIN(declared, in_our_buffers));
}

/* A refusal can be sent only once the body has ended, so the rest of it is read and dropped. */
enum turn request_receive(struct server_request *request, struct text piece)
{
    if (request->status || !request->route)
        return TURN_NOW;
    const size_t len = request->body.len + piece.len;
    const enum turn turn = await_room(request, len);
    if (turn != TURN_NOW)
        return turn;

    connection_note_read(request->posted.connection);
    if (request->body.len == 0 && request->declared_len >= HUGE_BODY)
        buffer_reserve_huge(&request->body, request->declared_len);
    if (len > request->server->service->max_body)
        refuse_size(request);
    else if (!buffer_reserve(&request->body, MAX(request->declared_len, len) - request->body.len) ||
             !buffer_append(&request->body, piece.data, piece.len))
        refuse_for_memory(request);
    return TURN_NOW;
}

/* ---- Answering ------------------------------------------------------------------------------- */

static void set_failure(struct server_request *request, const osfilter_error *error)
{
    bool is_ours =
        error->status == OSFILTER_ERROR_MEMORY || error->status == OSFILTER_ERROR_ARGUMENT;
    request->status = is_ours ? MHD_HTTP_INTERNAL_SERVER_ERROR : MHD_HTTP_BAD_REQUEST;
    error_describe(error, &request->text);
}

/* A large request keeps its room through a short wait. So the rest of a burst stays in its sockets
 * until what they all need has come, and is not turned away for lack of memory. */
static enum turn await_handler(const struct posted *posted)
{
    const double patience =
        MIN((posted->deadline - posted->received_at) / 2, MAX_ROOM_KEPT_SECONDS);
    if (clock_now() < posted->received_at + patience)
        return connection_await_wake(posted->connection, posted->received_at + patience);
    connection_set_room(posted->connection, 0);
    return connection_await_wake(posted->connection, posted->deadline);
}

/* Sets the status if its turn is now. */
static enum turn post(struct server_request *request)
{
    struct posted *posted = &request->posted;
    posted->body = buffer_text(&request->body);
    enum turn turn = TURN_NOW;
    while (turn == TURN_NOW && !request->status) {
        osfilter_error error;
        if (request->route->post(request->server->service->context, posted, &request->reply,
                                 &error) != OSFILTER_OK) {
            set_failure(request, &error);
        } else if (request->reply) {
            request->status = MHD_HTTP_OK;
        } else {
            turn = await_handler(posted);
        }
    }
    return turn;
}

static void drop_body(struct server_request *request)
{
    const struct service *service = request->server->service;
    if (request->posted.state)
        service->forget(service->context, request->posted.state);
    request->posted.state = NULL;
    buffer_free(&request->body);
}

/* The reply takes the body's place in memory, for as long as the client takes to read it. */
static void keep_only_reply(struct server_request *request)
{
    const struct plugin *lib = request->server->service->lib;
    size_t len;
    drop_body(request);
    lib->reply_body(request->reply, &len);
    if (connection_set_room(request->posted.connection, room_for(request, len)))
        return;
    lib->reply_free(request->reply);
    request->reply = NULL;
    refuse_for_memory(request);
}

/* The request holds the bytes until it is finished. */
static struct MHD_Response *make_response(struct server_request *request)
{
    const struct server *server = request->server;
    struct text body;
    const char *type = "application/json";
    if (request->reply) {
        body.data = server->service->lib->reply_body(request->reply, &body.len);
    } else {
        if (request->text.len > 0 && request->text.data[request->text.len - 1] != '\n')
            buffer_putc(&request->text, '\n');
        body = buffer_text(&request->text);
        type = "text/plain; version=0.0.4; charset=utf-8";
    }

    struct MHD_Response *response =
        MHD_create_response_from_buffer(body.len, (void *)body.data, MHD_RESPMEM_PERSISTENT);
    if (!response)
        return NULL;
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, type);
    if (request->allowed_methods)
        MHD_add_response_header(response, MHD_HTTP_HEADER_ALLOW, request->allowed_methods);
    if (atomic_load(&server->is_draining))
        MHD_add_response_header(response, MHD_HTTP_HEADER_CONNECTION, "close");
    return response;
}

bool request_answer(struct server_request *request)
{
    struct connection *connection = request->posted.connection;
    connection_set_phase(connection, PHASE_ANSWERING);
    if (!request->status && request->probe)
        request->probe->get(request, request->server);
    const enum turn turn = post(request);
    if (turn != TURN_NOW)
        return turn == TURN_LATER;
    keep_only_reply(request);

    /* Neither the scheduler nor the API server shows the body of a refusal. */
    if (request->route && !request->reply)
        complain("%s: status %u: %s", request->path, request->status,
                 buffer_string(&request->text));
    counter_add(&requests_total, LABELS(request->path, status_label(request->status)), 1);
    if (request->route)
        histogram_observe(&request_duration, LABELS(request->path),
                          clock_now() - request->posted.received_at);

    struct MHD_Response *response = request->text.failed ? NULL : make_response(request);
    if (!response)
        return false;
    connection_set_phase(connection, PHASE_SENDING);
    bool is_queued = MHD_queue_response(connection->http, request->status, response) == MHD_YES;
    MHD_destroy_response(response);
    return is_queued;
}

void request_finish(struct server_request *request)
{
    drop_body(request);
    request->server->service->lib->reply_free(request->reply);
    buffer_free(&request->text);
    connection_set_room(request->posted.connection, 0);
    connection_set_phase(request->posted.connection, PHASE_IDLE);
}
