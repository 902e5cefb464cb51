#include "cli/kube/api.h"

#include <arpa/inet.h>

#include "cli/util/clock.h"
#include "common/span.h"

struct transfer {
    CURL *curl;
    const struct api_request *request;
    struct curl_slist *headers;
    struct curl_slist *connect_to;
    char error[CURL_ERROR_SIZE];

    double heard_at;
    bool was_ended;
    struct buffer refusal; /* the start of a body whose status is not 200 */
};

static long status_of(CURL *curl)
{
    long status = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

static size_t on_data(char *data, size_t size, size_t count, void *context)
{
    enum {
        LONGEST_REFUSAL = 64 << 10
    };

    struct transfer *t = context;
    size_t len = size * count;
    t->heard_at = clock_now();
    if (status_of(t->curl) == 200)
        t->was_ended = !t->request->receive(t->request->context, (struct text){ data, len });
    else if (t->refusal.len > LONGEST_REFUSAL || !buffer_append(&t->refusal, data, len))
        return 0;
    return t->was_ended ? 0 : len;
}

static void set_if_given(CURL *curl, CURLoption option, struct buffer *value)
{
    if (value->len > 0)
        curl_easy_setopt(curl, option, buffer_string(value));
}

static void add_line(struct curl_slist **list, struct buffer *line)
{
    struct curl_slist *longer = curl_slist_append(*list, buffer_string(line));
    if (longer)
        *list = longer;
    buffer_free(line);
}

/* With tls-server-name, the URL names that server, and the connection goes to the real one. */
static void set_url(struct transfer *t, struct access *access)
{
    struct buffer text = { 0 };
    buffer_printf(&text, "%s%s", buffer_string(&access->server), t->request->path);
    curl_easy_setopt(t->curl, CURLOPT_URL, buffer_string(&text));

    CURLU *url = access->tls_server_name.len > 0 ? curl_url() : NULL;
    char *host = NULL, *renamed = NULL;
    if (url && !curl_url_set(url, CURLUPART_URL, buffer_string(&text), 0) &&
        !curl_url_get(url, CURLUPART_HOST, &host, 0) &&
        !curl_url_set(url, CURLUPART_HOST, buffer_string(&access->tls_server_name), 0) &&
        !curl_url_get(url, CURLUPART_URL, &renamed, 0)) {
        struct buffer route = { 0 };
        buffer_printf(&route, "::%s:", host);
        add_line(&t->connect_to, &route);
        curl_easy_setopt(t->curl, CURLOPT_CONNECT_TO, t->connect_to);
        curl_easy_setopt(t->curl, CURLOPT_URL, renamed);
    }
    curl_free(host);
    curl_free(renamed);
    curl_url_cleanup(url);
    buffer_free(&text);
}

static void set_credentials(struct transfer *t, struct access *access)
{
    CURL *curl = t->curl;
    curl_easy_setopt(curl, CURLOPT_SSLVERSION, (long)CURL_SSLVERSION_TLSv1_2);
    curl_easy_setopt(curl, CURLOPT_SSL_VERIFYPEER, access->skips_verification ? 0L : 1L);
    curl_easy_setopt(curl, CURLOPT_SSL_VERIFYHOST, access->skips_verification ? 0L : 2L);
    /* These two would outlast a change to the files. */
    curl_easy_setopt(curl, CURLOPT_SSL_SESSIONID_CACHE, 0L);
#if LIBCURL_VERSION_NUM >= 0x075700
    curl_easy_setopt(curl, CURLOPT_CA_CACHE_TIMEOUT, 0L);
#endif
    if (access->authority.path.len > 0)
        curl_easy_setopt(curl, CURLOPT_CAPATH, NULL);
    set_if_given(curl, CURLOPT_CAINFO, &access->authority.path);
    set_if_given(curl, CURLOPT_SSLCERT, &access->certificate.path);
    set_if_given(curl, CURLOPT_SSLKEY, &access->key.path);

    access_refresh_token(access);
    if (access->token.len > 0) {
        struct buffer header = { 0 };
        buffer_printf(&header, "Authorization: Bearer %s", buffer_string(&access->token));
        add_line(&t->headers, &header);
    }
}

static bool is_loopback_host(const char *host)
{
    struct in_addr address;
    if (inet_pton(AF_INET, host, &address) == 1)
        return ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    return strcmp(host, "localhost") == 0 || strcmp(host, "[::1]") == 0;
}

static bool is_loopback(struct buffer *server)
{
    CURLU *url = curl_url();
    char *host = NULL;
    bool is_local = url && !curl_url_set(url, CURLUPART_URL, buffer_string(server), 0) &&
                    !curl_url_get(url, CURLUPART_HOST, &host, 0) && is_loopback_host(host);
    curl_free(host);
    curl_url_cleanup(url);
    return is_local;
}

/* As in kubectl: proxy-url overrides the environment, which never applies to loopback. */
static void set_proxy(CURL *curl, struct access *access)
{
    if (access->proxy.len > 0 || is_loopback(&access->server)) {
        curl_easy_setopt(curl, CURLOPT_PROXY, buffer_string(&access->proxy));
        curl_easy_setopt(curl, CURLOPT_NOPROXY, "");
    }
}

static void configure(struct transfer *t, struct access *access)
{
    CURL *curl = t->curl;
    struct buffer accept = { 0 };
    buffer_puts(&accept, "Accept: application/json");
    add_line(&t->headers, &accept);
    set_url(t, access);
    if (text_starts_with(buffer_text(&access->server), "https://"))
        set_credentials(t, access);
    set_proxy(curl, access);

    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, t->headers);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "osfilter/" OSFILTER_VERSION);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_data);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, t);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, t->error);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    /* In HTTP/1.1 ending a request ends its connection, so a dead one is never used again. */
    curl_easy_setopt(curl, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
    /* Short, so that a server whose host went away is found again within seconds of its return. */
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, 3L);
    curl_easy_setopt(curl, CURLOPT_TCP_KEEPALIVE, 1L);
    curl_easy_setopt(curl, CURLOPT_TCP_KEEPIDLE, 2L);
    curl_easy_setopt(curl, CURLOPT_TCP_KEEPINTVL, 2L);
}

static CURLcode perform(CURLM *multi, struct transfer *t)
{
    const struct api_request *request = t->request;
    CURLcode code = CURLE_FAILED_INIT;
    int running = 0, left;
    t->heard_at = clock_now();
    if (curl_multi_add_handle(multi, t->curl) != CURLM_OK)
        return code;
    while (curl_multi_perform(multi, &running) == CURLM_OK && running > 0) {
        t->was_ended = request->should_end(request->context);
        if (t->was_ended || clock_now() - t->heard_at > (double)request->silence_limit) {
            snprintf(t->error, sizeof t->error, "nothing came for %ld s", request->silence_limit);
            break;
        }
        curl_multi_poll(multi, NULL, 0, 100, NULL);
    }
    const CURLMsg *message = curl_multi_info_read(multi, &left);
    if (message)
        code = message->data.result;
    curl_multi_remove_handle(multi, t->curl);
    return code;
}

static void describe_refusal(long status, struct text body, struct buffer *problem)
{
    struct source source;
    source_open(&source, body.data, body.len);
    struct text message = span_member_string(&source, span_of_source(&source), "message");
    buffer_printf(problem, "status %ld%s%.*s", status, message.len > 0 ? ": " : "",
                  TEXT_ARGS(text_clip(message, 300)));
    source_close(&source, NULL);
}

static struct api_result conclude(const struct transfer *t, CURLcode code, struct buffer *problem)
{
    struct api_result result = { .status = status_of(t->curl) };
    if (t->was_ended) {
        result.outcome = API_ENDED;
    } else if (result.status != 0 && result.status != 200) {
        curl_off_t seconds = 0;
        curl_easy_getinfo(t->curl, CURLINFO_RETRY_AFTER, &seconds);
        result.outcome = API_REFUSED;
        result.retry_after = (double)seconds;
        describe_refusal(result.status, buffer_text(&t->refusal), problem);
    } else if (code != CURLE_OK) {
        result.outcome = result.status ? API_CUT : API_UNREACHABLE;
        buffer_puts(problem, t->error[0] ? t->error : curl_easy_strerror(code));
    }
    return result;
}

struct api_result api_get(struct api *api, const struct api_request *request,
                          struct buffer *problem)
{
    struct api_result result = { .outcome = API_UNREACHABLE };
    struct transfer transfer = { .curl = curl_easy_init(), .request = request };
    if (!api->multi)
        api->multi = curl_multi_init();
    if (api->multi && transfer.curl) {
        configure(&transfer, &api->access);
        result = conclude(&transfer, perform(api->multi, &transfer), problem);
    } else {
        buffer_puts(problem, "out of memory");
    }
    curl_easy_cleanup(transfer.curl);
    curl_slist_free_all(transfer.headers);
    curl_slist_free_all(transfer.connect_to);
    buffer_free(&transfer.refusal);

    /* A connection keeps the certificate that it was made with, which may be what was refused. */
    if (result.status == 401) {
        curl_multi_cleanup(api->multi);
        api->multi = NULL;
    }
    return result;
}

void api_put_parameter(struct buffer *path, const char *name, struct text value)
{
    char *encoded = curl_easy_escape(NULL, value.data, (int)value.len);
    if (encoded)
        buffer_printf(path, "&%s=%s", name, encoded);
    else
        path->failed = true;
    curl_free(encoded);
}

void api_close(struct api *api)
{
    if (api->multi)
        curl_multi_cleanup(api->multi);
    api->multi = NULL;
    access_release(&api->access);
}
