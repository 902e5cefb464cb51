#include "cli/live/session.h"

#include <stdlib.h>

#include "cli/util/clock.h"
#include "cli/util/terminal.h"
#include "cli/util/tree.h"
#include "common/bounds.h"

enum {
    USUAL_PAGE_SIZE = 500,
    MOST_RETRIES = 10,    /* as in client-go */
    LONGEST_PAUSE = 60,   /* seconds */
    LONGEST_SILENCE = 600 /* seconds; a login may be waiting for its user */
};

/* As Go writes one, such as 1m30s. A bare number is seconds. */
static bool parse_duration(const char *typed, double *seconds)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = { { "ms", 1e-3 }, { "s", 1 }, { "m", 60 }, { "h", 3600 }, { "", 1 } };

    while (ascii_is_digit(*typed)) {
        char *end;
        const double count = strtod(typed, &end);
        size_t unit = 0;
        while (!text_starts_with(text_of(end), units[unit].name))
            unit++;
        *seconds += count * units[unit].seconds;
        typed = end + strlen(units[unit].name);
    }
    return !*typed;
}

static bool read_numbers(struct session *session, const struct kubectl_flags *flags)
{
    const char *size = flags->chunk_size, *timeout = flags->request_timeout;
    if (size && (!size[0] || size[strspn(size, "0123456789")]))
        return complain("--chunk-size takes a number, not \"%s\"", size);
    session->page_size = size ? strtoul(size, NULL, 10) : USUAL_PAGE_SIZE;
    return !timeout || parse_duration(timeout, &session->timeout) ||
           complain("--request-timeout takes a time such as 30s, not \"%s\"", timeout);
}

static bool choose_namespace(struct session *session, const struct kubectl_flags *flags)
{
    session->namespace = flags->namespace;
    if (!session->namespace || !session->namespace[0]) {
        if (!kubectl_put_namespace(flags, &session->namespace_of_context))
            return false;
        session->namespace = buffer_string(&session->namespace_of_context);
    }
    return require_plain_name(text_of(session->namespace));
}

bool session_open(struct session *session, const struct kubectl_flags *flags, bool is_namespaced)
{
    return read_numbers(session, flags) && proxy_keeper_start(&session->proxy, flags) &&
           (!is_namespaced || flags->is_everywhere || choose_namespace(session, flags)) &&
           ((session->client = http_client_new()) || complain("cannot start libcurl")) &&
           proxy_keeper_await(&session->proxy);
}

void session_close(struct session *session)
{
    proxy_keeper_stop(&session->proxy);
    http_client_free(session->client);
    buffer_free(&session->namespace_of_context);
}

struct exchange {
    struct session *session;
    struct reply *reply;
    double deadline; /* 0 for none */
};

static bool receive(void *context, struct text piece)
{
    struct buffer *body = &((struct exchange *)context)->reply->body;
    return body->len + piece.len <= MAX_API_PAGE && buffer_append(body, piece.data, piece.len);
}

static bool should_end(void *context)
{
    struct exchange *e = context;
    e->reply->is_late = e->deadline > 0 && clock_now() > e->deadline;
    return e->reply->is_late || e->session->is_cancelled;
}

/* False if the request is not to be made again. */
static bool pause_as_asked(struct exchange *e, const struct http_response *response)
{
    const bool is_asked =
        response->status == 429 || (response->status >= 500 && response->retry_after > 0);
    const double pause = response->retry_after > 0 ? response->retry_after : 1;
    const double until = clock_now() + pause;
    if (!is_asked || pause > LONGEST_PAUSE || (e->deadline > 0 && until > e->deadline))
        return false;
    while (clock_now() < until && !e->session->is_cancelled)
        nanosleep(&(struct timespec){ .tv_nsec = 20000000 }, NULL);
    return !e->session->is_cancelled;
}

/* The API server sends a Status. kubectl, and a gateway, send any text. */
static void read_refusal(struct reply *reply, struct text body)
{
    json_t *status = json_loadb(body.data, body.len, 0, NULL);
    const struct text reason = tree_member(status, "reason");
    const struct text resume = tree_member(json_object_get(status, "metadata"), "continue");
    struct text message = tree_member(status, "message");
    message = text_trim_end(text_clip(message.len > 0 ? message : body, 1000), "\n");
    if (reason.len > 0)
        buffer_printf(&reply->failure, "%.*s", TEXT_ARGS(text_clip(reason, 100)));
    else
        buffer_printf(&reply->failure, "HTTP %ld", reply->status);
    if (message.len > 0)
        buffer_printf(&reply->failure, ": %.*s", TEXT_ARGS(message));
    buffer_append(&reply->resume, resume.data, resume.len);
    json_decref(status);
}

bool session_get(struct session *session, const char *path, double seconds, struct reply *reply)
{
    struct buffer url = { 0 };
    struct http_response response = { 0 };
    struct exchange e = { session, reply, seconds > 0 ? clock_now() + seconds : 0 };
    buffer_printf(&url, "http://localhost%s", path);
    const struct http_request request = {
        .url = buffer_string(&url),
        .unix_socket = session->proxy.socket,
        .accept = "application/json, */*",
        .accepts_gzip = true,
        .silence_limit = LONGEST_SILENCE,
        .receive = receive,
        .should_end = should_end,
        .context = &e,
    };
    reply->is_late = false;
    reply->body.len = reply->failure.len = reply->resume.len = 0;
    int retries = 0;
    do
        http_fetch(session->client, &request, &response);
    while (retries++ < MOST_RETRIES && pause_as_asked(&e, &response));

    const bool has_answer = response.outcome == HTTP_DONE || response.outcome == HTTP_REFUSED;
    reply->status = has_answer ? response.status : 0;
    if (response.outcome == HTTP_REFUSED)
        read_refusal(reply, buffer_text(&response.refusal));
    else if (reply->is_late)
        buffer_printf(&reply->failure, "no answer in %g s", seconds);
    else if (response.outcome == HTTP_ENDED)
        buffer_printf(&reply->failure, "a page is over the limit of %d MiB: lower --chunk-size",
                      MAX_API_PAGE >> 20);
    else if (!has_answer)
        buffer_puts(&reply->failure, response.detail);
    http_response_release(&response);
    buffer_free(&url);
    return reply->status == 200;
}

json_t *session_get_tree(struct session *session, const char *path, struct reply *reply)
{
    if (!session_get(session, path, session->timeout, reply))
        return NULL;
    const struct text body = buffer_text(&reply->body);
    json_t *tree = json_loadb(body.data, body.len, JSON_ALLOW_NUL, NULL);
    if (tree_member(tree, "kind").len > 0)
        return tree;
    json_decref(tree);
    reply_refuse(reply, "the answer is no Kubernetes object");
    return NULL;
}

bool reply_refuse(struct reply *reply, const char *cause)
{
    reply->status = 0;
    reply->failure.len = 0;
    buffer_puts(&reply->failure, cause);
    return false;
}

bool session_complain(const struct session *session, const char *what, const struct reply *reply)
{
    return !session->is_cancelled &&
           complain("cannot get %s: %.*s", what, TEXT_ARGS(buffer_text(&reply->failure)));
}

void reply_release(struct reply *reply)
{
    buffer_free(&reply->body);
    buffer_free(&reply->failure);
    buffer_free(&reply->resume);
}

bool is_plain_name(struct text name)
{
    bool is_plain = name.len > 0 && ascii_is_alnum(name.data[0]);
    for (size_t i = 0; is_plain && i < name.len; i++)
        is_plain = ascii_is_alnum(name.data[i]) || (name.data[i] && strchr("-._:", name.data[i]));
    return is_plain;
}

bool require_plain_name(struct text name)
{
    return is_plain_name(name) || complain("\"%.*s\" is no valid name", TEXT_ARGS(name));
}
