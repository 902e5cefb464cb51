#include "cli/http/client.h"

#include <pthread.h>
#include <stdlib.h>

#include "cli/http/transfer.h"

enum {
    MOST_IDLE_POOLS = 32,
    CONNECTIONS_IN_A_POOL = 4,
};

/* libcurl keeps connections in a multi handle, which only one thread may use at a time. So each
 * request borrows one. */
struct http_client {
    pthread_mutex_t lock;
    CURLM *idle_pools[MOST_IDLE_POOLS];
    size_t idle_count;
};

struct http_client *http_client_new(void)
{
    struct http_client *client = malloc(sizeof *client);
    if (!client || curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) {
        free(client);
        return NULL;
    }
    *client = (struct http_client){ .lock = PTHREAD_MUTEX_INITIALIZER };
    return client;
}

void http_client_disconnect(struct http_client *client)
{
    pthread_mutex_lock(&client->lock);
    while (client->idle_count > 0)
        curl_multi_cleanup(client->idle_pools[--client->idle_count]);
    pthread_mutex_unlock(&client->lock);
}

void http_client_free(struct http_client *client)
{
    if (!client)
        return;
    http_client_disconnect(client);
    free(client);
    curl_global_cleanup();
}

static CURLM *borrow_pool(struct http_client *client)
{
    pthread_mutex_lock(&client->lock);
    CURLM *pool = client->idle_count > 0 ? client->idle_pools[--client->idle_count] : NULL;
    pthread_mutex_unlock(&client->lock);
    if (!pool && (pool = curl_multi_init()))
        curl_multi_setopt(pool, CURLMOPT_MAXCONNECTS, (long)CONNECTIONS_IN_A_POOL);
    return pool;
}

static void return_pool(struct http_client *client, CURLM *pool)
{
    pthread_mutex_lock(&client->lock);
    bool is_kept = pool && client->idle_count < MOST_IDLE_POOLS;
    if (is_kept)
        client->idle_pools[client->idle_count++] = pool;
    pthread_mutex_unlock(&client->lock);
    if (!is_kept)
        curl_multi_cleanup(pool);
}

/* libcurl could follow them, but each hop needs its own choice of proxy and check of address. */
static void follow_redirects(CURLM *pool, struct http_request request,
                             struct http_response *response)
{
    struct origin first, origin;
    struct buffer next = { 0 };
    buffer_puts(&next, request.url);
    url_origin(request.url, &first);
    for (unsigned redirects = 0; next.len > 0 || next.failed; redirects++) {
        http_response_release(response);
        response->url = next;
        next = (struct buffer){ 0 };
        request.url = buffer_string(&response->url);

        if (!url_origin(request.url, &origin)) {
            response_fail(response, redirects > 0 ? HTTP_BAD_REDIRECT : HTTP_UNREACHABLE,
                          "the URL is not a valid one for HTTP");
        } else if (first.is_https && !origin.is_https) {
            response_fail(response, HTTP_BAD_REDIRECT, "it redirects to plain HTTP");
        } else if (redirects > request.max_redirects) {
            response_fail(response, HTTP_BAD_REDIRECT, "it redirects too many times");
            snprintf(response->detail, sizeof response->detail, "%s: the limit is %u",
                     response->cause, request.max_redirects);
        } else {
            struct http_request hop = request;
            response->is_from_other_origin = !origin_equal(&origin, &first);
            if (response->is_from_other_origin)
                hop.authorization = NULL;
            transfer_run(pool, &hop, &origin, response,
                         request.max_redirects > 0 && !request.form ? &next : NULL);
        }
    }
}

void http_fetch(struct http_client *client, const struct http_request *request,
                struct http_response *response)
{
    CURLM *pool = borrow_pool(client);
    http_response_release(response);
    response_fail(response, HTTP_UNREACHABLE, "out of memory");
    if (pool)
        follow_redirects(pool, *request, response);
    return_pool(client, pool);
}

void http_response_release(struct http_response *response)
{
    buffer_free(&response->url);
    buffer_free(&response->headers);
    buffer_free(&response->refusal);
    *response = (struct http_response){ .cause = "" };
}

void http_response_header(const struct http_response *response, const char *name,
                          struct buffer *out)
{
    const struct text headers = buffer_text(&response->headers), wanted = text_of(name);
    const char *end = headers.data + headers.len, *line_end, *separator = "";
    for (const char *line = headers.data; (line_end = memchr(line, '\n', (size_t)(end - line)));
         line = line_end + 1) {
        if ((size_t)(line_end - line) <= wanted.len || line[wanted.len] != ':' ||
            !text_equal_any_case((struct text){ line, wanted.len }, wanted))
            continue;
        const char *from = line + wanted.len + 1;
        struct text value = { from, (size_t)(line_end - from) };
        value = text_trim_end(text_trim_start(value, WHITE_SPACE), WHITE_SPACE);
        buffer_puts(out, separator);
        buffer_append(out, value.data, value.len);
        separator = ", ";
    }
}
