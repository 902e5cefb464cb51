#include "cli/kube/api.h"

#include "cli/util/terminal.h"
#include "common/span.h"

bool api_open(struct api *api, const char *kubeconfig)
{
    if (!api->client)
        *api = (struct api){ http_client_new(), PTHREAD_MUTEX_INITIALIZER };
    if (!api->client)
        return complain("libcurl did not start");

    struct access access = { 0 };
    if (!(kubeconfig ? access_from_kubeconfig(&access, kubeconfig) : access_in_cluster(&access))) {
        access_release(&access);
        return false;
    }
    http_client_disconnect(api->client);
    access_release(&api->access);
    api->access = access;
    api->proxy = buffer_string(&api->access.proxy);
    api->tls = (struct http_tls){
        .authority = buffer_string(&api->access.authority.path),
        .certificate = buffer_string(&api->access.certificate.path),
        .key = buffer_string(&api->access.key.path),
        .server_name = buffer_string(&api->access.tls_server_name),
        .skips_verification = access.skips_verification,
    };
    return true;
}

void api_close(struct api *api)
{
    http_client_free(api->client);
    api->client = NULL;
    access_release(&api->access);
}

static void describe_refusal(const struct http_response *response, struct buffer *problem)
{
    struct source source;
    struct text body = buffer_text(&response->refusal);
    source_open(&source, body.data, body.len);
    struct text message = span_member_string(&source, span_of_source(&source), "message");
    buffer_printf(problem, "status %ld%s%.*s", response->status, message.len > 0 ? ": " : "",
                  TEXT_ARGS(text_clip(message, 300)));
    source_close(&source, NULL);
}

struct api_result api_get(struct api *api, const char *path, struct http_request request,
                          struct buffer *problem)
{
    struct access *access = &api->access;
    struct buffer url = { 0 }, authorization = { 0 };
    buffer_printf(&url, "%.*s%s", TEXT_ARGS(buffer_text(&access->server)), path);
    pthread_mutex_lock(&api->lock);
    access_refresh_token(access);
    if (access->token.len > 0 && text_starts_with(buffer_text(&url), "https://"))
        buffer_printf(&authorization, "Bearer %s", buffer_string(&access->token));
    pthread_mutex_unlock(&api->lock);

    request.url = buffer_string(&url);
    request.accept = "application/json";
    request.authorization = buffer_string(&authorization);
    request.proxy = api->proxy;
    request.tls = api->tls;
    struct http_response response = { 0 };
    http_fetch(api->client, &request, &response);

    const struct api_result result = { response.outcome, response.status, response.retry_after };
    if (result.outcome == HTTP_REFUSED)
        describe_refusal(&response, problem);
    else
        buffer_puts(problem, response.detail);
    /* A connection keeps the certificate that it was made with, which may be what was refused. */
    if (result.status == 401)
        http_client_disconnect(api->client);
    http_response_release(&response);
    buffer_free(&url);
    buffer_free(&authorization);
    return result;
}
