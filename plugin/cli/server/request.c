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
    else if (service->is_ready && !service->is_ready(service->context))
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

static void drop_body(struct server_request *request, struct server *server)
{
    atomic_fetch_sub(&server->pooled_bytes, request->pooled_bytes);
    request->pooled_bytes = 0;
    buffer_free(&request->body);
}

static void refuse_size(struct server_request *request, const struct server *server)
{
    if (!request->status)
        set_text(request, CONTENT_TOO_LARGE, "the body is over the limit of %zu bytes",
                 server->service->max_body);
}

bool request_start(struct server_request *request, struct server *server,
                   struct MHD_Connection *http, const char *method, const char *path,
                   bool is_health_only)
{
    const struct service *service = server->service;
    *request = (struct server_request){ .path = "other", .start = clock_now() };

    const char *length = MHD_lookup_connection_value(http, MHD_HEADER_KIND, "Content-Length");
    if (length && MHD_lookup_connection_value(http, MHD_HEADER_KIND, "Transfer-Encoding")) {
        set_text(request, MHD_HTTP_BAD_REQUEST,
                 "give Content-Length or Transfer-Encoding, not both");
        return false;
    }
    find_target(request, is_health_only ? NULL : service->routes, method, path);

    unsigned long long declared = length ? strtoull(length, NULL, 10) : 0;
    if (declared > service->max_body) {
        refuse_size(request, server);
        return false;
    }
    if (request->route && !request->status) {
        if (service->await_turn)
            service->await_turn(service->context, (size_t)declared);
        buffer_reserve(&request->body, MIN((size_t)declared, service->ordinary_body));
    }
    return true;
}

/* The pool is charged for what has arrived, not for what was promised. */
static bool charge_pool(struct server_request *request, struct server *server, size_t body_len)
{
    const struct service *service = server->service;
    if (body_len <= service->ordinary_body)
        return true;
    size_t more = body_len - service->ordinary_body - request->pooled_bytes;
    request->pooled_bytes += more;
    return (atomic_fetch_add(&server->pooled_bytes, more) + more) / 2 <= service->max_body;
}

/* A refusal can be sent only once the body has ended, so the rest of it is read and dropped. */
void request_receive(struct server_request *request, struct server *server, struct text piece)
{
    if (request->status || !request->route)
        return;
    size_t len = request->body.len + piece.len;
    if (len > server->service->max_body)
        refuse_size(request, server);
    else if (!charge_pool(request, server, len) ||
             !buffer_append(&request->body, piece.data, piece.len))
        set_text(request, MHD_HTTP_SERVICE_UNAVAILABLE,
                 "the requests in progress are at the limit on memory; try again");
    if (request->status)
        drop_body(request, server);
}

/* ---- Answering ------------------------------------------------------------------------------- */

/* The API server sends whole seconds, as in "2s". */
static double timeout_of(struct MHD_Connection *http)
{
    const char *value = MHD_lookup_connection_value(http, MHD_GET_ARGUMENT_KIND, "timeout");
    char *unit = "";
    double count = value && ascii_is_digit(value[0]) ? strtod(value, &unit) : 0;
    return strcmp(unit, "s") == 0 ? count : strcmp(unit, "ms") == 0 ? count / 1000 : 0;
}

static void post(struct server_request *request, const struct server *server,
                 struct MHD_Connection *http)
{
    const size_t connections = server->connections->limit;
    const struct posted posted = { buffer_text(&request->body), request->start, timeout_of(http),
                                   .most_waiting =
                                       connections - MIN(connections / 2, SPARE_CONNECTIONS) };
    osfilter_error error;
    osfilter_status status =
        request->route->post(server->service->context, &posted, &request->reply, &error);
    if (status == OSFILTER_OK) {
        request->status = MHD_HTTP_OK;
        return;
    }
    bool is_our_fault = status == OSFILTER_ERROR_MEMORY || status == OSFILTER_ERROR_ARGUMENT;
    request->status = is_our_fault ? MHD_HTTP_INTERNAL_SERVER_ERROR : MHD_HTTP_BAD_REQUEST;
    error_describe(&error, &request->text);
}

/* The request holds the bytes until it is released. */
static struct MHD_Response *make_response(struct server_request *request,
                                          const struct server *server)
{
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

bool request_answer(struct server_request *request, struct server *server,
                    struct MHD_Connection *http)
{
    if (!request->status && request->probe)
        request->probe->get(request, server);
    else if (!request->status)
        post(request, server, http);

    /* Neither the scheduler nor the API server shows the body of a refusal. */
    if (request->route && !request->reply)
        complain("%s: status %u: %s", request->path, request->status,
                 buffer_string(&request->text));
    counter_add(&requests_total, LABELS(request->path, status_label(request->status)), 1);
    if (request->route)
        histogram_observe(&request_duration, LABELS(request->path), clock_now() - request->start);

    struct MHD_Response *response = request->text.failed ? NULL : make_response(request, server);
    if (!response)
        return false;
    bool is_queued = MHD_queue_response(http, request->status, response) == MHD_YES;
    MHD_destroy_response(response);
    return is_queued;
}

/* The body's share of the pool stands for the reply too, which is about as large. */
void request_release(struct server_request *request, struct server *server)
{
    drop_body(request, server);
    server->service->lib->reply_free(request->reply);
    buffer_free(&request->text);
    *request = (struct server_request){ 0 };
}
