#include "cli/http/transfer.h"

#include <netinet/tcp.h>
#include <stdatomic.h>

#include "cli/http/proxy.h"
#include "cli/util/clock.h"

enum {
    LONGEST_HEADERS = 64 << 10,
    LONGEST_REFUSAL = 16 << 10,
    /* For the name, the proxy and the TLS handshake together. kubectl gives TLS alone 10. */
    CONNECT_SECONDS = 30,
};

struct transfer {
    CURL *curl;
    const struct http_request *request;
    struct http_response *response;
    struct curl_slist *headers;
    struct curl_slist *connect_to;
    char error[CURL_ERROR_SIZE];

    enum address_scope allowed_scope; /* of the socket's address */
    bool met_refused_address;
    bool was_ended;
    bool was_silent;
    bool has_long_headers;
    double last_byte_at;
};

static bool is_given(const char *string)
{
    return string && string[0];
}

void response_fail(struct http_response *response, enum http_outcome outcome, const char *cause)
{
    response->outcome = outcome;
    response->cause = cause;
    snprintf(response->detail, sizeof response->detail, "%s", cause);
}

/* ---- libcurl's callbacks --------------------------------------------------------------------- */

static long status_of(CURL *curl)
{
    long status = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

static size_t on_header(char *data, size_t size, size_t count, void *context)
{
    struct transfer *t = context;
    struct buffer *headers = &t->response->headers;
    size_t len = size * count;
    t->last_byte_at = clock_now();
    t->has_long_headers = headers->len + len > LONGEST_HEADERS;
    return !t->has_long_headers && buffer_append(headers, data, len) ? len : 0;
}

static size_t on_data(char *data, size_t size, size_t count, void *context)
{
    struct transfer *t = context;
    struct buffer *refusal = &t->response->refusal;
    size_t len = size * count;
    t->last_byte_at = clock_now();
    if (status_of(t->curl) == 200)
        t->was_ended = !t->request->receive(t->request->context, (struct text){ data, len });
    else if (refusal->len > LONGEST_REFUSAL || !buffer_append(refusal, data, len))
        return 0;
    return t->was_ended ? 0 : len;
}

/* The address is checked here, since a name may resolve to another one each time. */
static curl_socket_t open_socket(void *context, curlsocktype purpose, struct curl_sockaddr *address)
{
    struct transfer *t = context;
    (void)purpose;
    if (address_scope(&address->addr) > t->allowed_scope) {
        t->met_refused_address = true;
        return CURL_SOCKET_BAD;
    }
    /* A silent address is given up after 3 s, so a host that went away is found on its return. */
    const int syn_retries = 1;
    int descriptor = socket(address->family, address->socktype | SOCK_CLOEXEC, address->protocol);
    if (descriptor >= 0)
        setsockopt(descriptor, IPPROTO_TCP, TCP_SYNCNT, &syn_retries, sizeof syn_retries);
    return descriptor;
}

/* ---- Options --------------------------------------------------------------------------------- */

static void set_if_given(CURL *curl, CURLoption option, const char *value)
{
    if (is_given(value))
        curl_easy_setopt(curl, option, value);
}

static bool add_line(struct curl_slist **list, const char *start, const char *middle,
                     const char *end)
{
    if (!is_given(middle))
        return true;
    struct buffer line = { 0 };
    buffer_printf(&line, "%s%s%s", start, middle, end);
    struct curl_slist *longer = line.failed ? NULL : curl_slist_append(*list, buffer_string(&line));
    if (longer)
        *list = longer;
    buffer_free(&line);
    return longer != NULL;
}

/* The URL names the server that is verified, and the connection goes to the real one. */
static void set_server_name(struct transfer *t, const char *name)
{
    CURLU *url = curl_url();
    char *host = NULL, *renamed = NULL;
    if (url && !curl_url_set(url, CURLUPART_URL, t->request->url, 0) &&
        !curl_url_get(url, CURLUPART_HOST, &host, 0) &&
        !curl_url_set(url, CURLUPART_HOST, name, 0) &&
        !curl_url_get(url, CURLUPART_URL, &renamed, 0) &&
        add_line(&t->connect_to, "::", host, ":")) {
        curl_easy_setopt(t->curl, CURLOPT_CONNECT_TO, t->connect_to);
        curl_easy_setopt(t->curl, CURLOPT_URL, renamed);
    }
    curl_free(host);
    curl_free(renamed);
    curl_url_cleanup(url);
}

/* From libcurl 8.21, a NULL folder means the built-in one. So we name one that can hold nothing. With
 * a file and a folder of ours, no libcurl falls back on its TLS library's store or the system's. */
static bool trust_only(CURL *curl, const char *authority, CURLoption file, CURLoption folder)
{
    const CURLcode code = curl_easy_setopt(curl, folder, "/dev/null");
    return (code == CURLE_OK || code == CURLE_NOT_BUILT_IN) &&
           curl_easy_setopt(curl, file, authority) == CURLE_OK;
}

static bool set_authorities(CURL *curl, const struct http_tls *tls)
{
#if LIBCURL_VERSION_NUM >= 0x075700
    /* A cached store would outlast a change to the file. */
    curl_easy_setopt(curl, CURLOPT_CA_CACHE_TIMEOUT, 0L);
    /* The system's folder is read on demand, but its bundle is parsed whole for each connection. */
    char *folder = NULL;
    if (tls->also_trusts_system && !curl_easy_getinfo(curl, CURLINFO_CAPATH, &folder) && folder)
        curl_easy_setopt(curl, CURLOPT_CAINFO, NULL);
#endif
    /* As for kubectl, an https:// proxy is held to the same authority. */
    if (is_given(tls->authority) && !tls->also_trusts_system)
        return trust_only(curl, tls->authority, CURLOPT_CAINFO, CURLOPT_CAPATH) &&
               trust_only(curl, tls->authority, CURLOPT_PROXY_CAINFO, CURLOPT_PROXY_CAPATH);
    set_if_given(curl, CURLOPT_CAINFO, tls->authority);
    set_if_given(curl, CURLOPT_CAPATH, tls->authority_folder);
    return true;
}

static void set_tls(struct transfer *t)
{
    CURL *curl = t->curl;
    const struct http_tls *tls = &t->request->tls;
    curl_easy_setopt(curl, CURLOPT_SSLVERSION, (long)CURL_SSLVERSION_TLSv1_2);
    curl_easy_setopt(curl, CURLOPT_SSL_VERIFYPEER, tls->skips_verification ? 0L : 1L);
    curl_easy_setopt(curl, CURLOPT_SSL_VERIFYHOST, tls->skips_verification ? 0L : 2L);
    /* A resumed session would outlast a change to the files. */
    curl_easy_setopt(curl, CURLOPT_SSL_SESSIONID_CACHE, 0L);
    set_if_given(curl, CURLOPT_SSLCERT, tls->certificate);
    set_if_given(curl, CURLOPT_SSLKEY, tls->key);
    if (is_given(tls->server_name))
        set_server_name(t, tls->server_name);
}

/* To Go, socks5:// has the proxy resolve the name. libcurl calls that socks5h://. */
static bool set_proxy(CURL *curl, const char *proxy)
{
    struct buffer url = { 0 };
    bool is_socks = text_starts_with(text_of(proxy), "socks5://");
    buffer_printf(&url, "%s%s", is_socks ? "socks5h" : "",
                  proxy + (is_socks ? strlen("socks5") : 0));
    bool is_set = !curl_easy_setopt(curl, CURLOPT_PROXY, buffer_string(&url)) &&
                  !curl_easy_setopt(curl, CURLOPT_NOPROXY, "") && !url.failed;
    buffer_free(&url);
    return is_set;
}

static bool configure(struct transfer *t, const struct origin *origin, const char *proxy)
{
    CURL *curl = t->curl;
    const struct http_request *request = t->request;
    if (!add_line(&t->headers, "Accept: ", request->accept, "") ||
        !add_line(&t->headers, "Authorization: ", request->authorization, ""))
        return false;
    curl_easy_setopt(curl, CURLOPT_URL, request->url);
    curl_easy_setopt(curl, CURLOPT_NOBODY, (long)request->is_head);
    set_if_given(curl, CURLOPT_POSTFIELDS, request->form);
    set_if_given(curl, CURLOPT_ACCEPT_ENCODING, request->accepts_gzip ? "gzip" : NULL);
    if (request->unix_socket &&
        curl_easy_setopt(curl, CURLOPT_UNIX_SOCKET_PATH, request->unix_socket))
        return false;
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, t->headers);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "osfilter/" OSFILTER_VERSION);
    if (origin->is_https)
        set_tls(t);

    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, on_header);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, t);
    curl_easy_setopt(curl, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_data);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, t);
    curl_easy_setopt(curl, CURLOPT_OPENSOCKETFUNCTION, open_socket);
    curl_easy_setopt(curl, CURLOPT_OPENSOCKETDATA, t);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, t->error);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    /* In HTTP/1.1 ending a request ends its connection, so a dead one is never used again. */
    curl_easy_setopt(curl, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_TCP_KEEPALIVE, 1L);
    curl_easy_setopt(curl, CURLOPT_TCP_KEEPIDLE, 2L);
    curl_easy_setopt(curl, CURLOPT_TCP_KEEPINTVL, 2L);
    return set_authorities(curl, &request->tls) && set_proxy(curl, proxy);
}

/* ---- Running --------------------------------------------------------------------------------- */

static CURLcode perform(CURLM *pool, struct transfer *t)
{
    const struct http_request *request = t->request;
    CURLcode code = CURLE_FAILED_INIT;
    int running = 0, left;
    t->last_byte_at = clock_now();
    if (curl_multi_add_handle(pool, t->curl) != CURLM_OK)
        return code;
    while (curl_multi_perform(pool, &running) == CURLM_OK && running > 0) {
        t->was_ended = request->should_end(request->context);
        t->was_silent = clock_now() - t->last_byte_at > request->silence_limit;
        if (t->was_ended || t->was_silent) {
            snprintf(t->error, sizeof t->error, "nothing came for %.0f s", request->silence_limit);
            code = CURLE_OPERATION_TIMEDOUT;
            break;
        }
        curl_multi_poll(pool, NULL, 0, 100, NULL);
    }
    const CURLMsg *message = curl_multi_info_read(pool, &left);
    if (message)
        code = message->data.result;
    curl_multi_remove_handle(pool, t->curl);
    return code;
}

static void set_outcome(const struct transfer *t, CURLcode code, struct buffer *redirect)
{
    struct http_response *response = t->response;
    response->status = status_of(t->curl);
    if (t->was_ended) {
        response->outcome = HTTP_ENDED;
    } else if (response->status != 0 && response->status != 200) {
        curl_off_t seconds = 0;
        char *location = NULL;
        curl_easy_getinfo(t->curl, CURLINFO_RETRY_AFTER, &seconds);
        curl_easy_getinfo(t->curl, CURLINFO_REDIRECT_URL, &location);
        response->outcome = HTTP_REFUSED;
        /* Before 8.12, libcurl gives a date in the past as negative. */
        response->retry_after = seconds > 0 ? (double)seconds : 0;
        if (redirect && location)
            buffer_puts(redirect, location);
    } else if (code == CURLE_COULDNT_CONNECT && t->met_refused_address) {
        response_fail(response, HTTP_OUT_OF_SCOPE, "its address is not allowed");
    } else if (t->has_long_headers) {
        _Static_assert(LONGEST_HEADERS == 64 << 10, "the cause gives the number");
        response_fail(response, HTTP_CUT, "its headers are over the limit of 64 KiB");
    } else if (code != CURLE_OK) {
        response_fail(response,
                      t->was_silent                            ? HTTP_SILENT
                      : code == CURLE_PEER_FAILED_VERIFICATION ? HTTP_UNTRUSTED
                      : code == CURLE_SSL_CACERT_BADFILE       ? HTTP_BAD_AUTHORITY
                      : code == CURLE_SSL_CONNECT_ERROR        ? HTTP_NO_TLS
                      : response->status                       ? HTTP_CUT
                                                               : HTTP_UNREACHABLE,
                      curl_easy_strerror(code));
        response->was_dropped = code == CURLE_SSL_CONNECT_ERROR || code == CURLE_SEND_ERROR ||
                                code == CURLE_RECV_ERROR || code == CURLE_GOT_NOTHING ||
                                code == CURLE_PARTIAL_FILE;
        if (t->error[0])
            snprintf(response->detail, sizeof response->detail, "%s", t->error);
    }
}

/* A proxy resolves the name itself, so this is all that can be checked before it. Behind one there may
 * be no name server, whose time-out every request would wait for. So once it has failed, it is asked
 * only about a host that must be public. */
static bool may_go_to_proxy(const char *host, enum address_scope allowed)
{
    static atomic_bool has_resolver_failed;

    enum address_scope scope = SCOPE_PUBLIC;
    const bool may_resolve = allowed == SCOPE_PUBLIC || !atomic_load(&has_resolver_failed);
    if (allowed != SCOPE_LINK_LOCAL && !host_scope(host, may_resolve, &scope))
        atomic_store(&has_resolver_failed, true);
    return scope <= allowed;
}

void transfer_run(CURLM *pool, const struct http_request *request, const struct origin *origin,
                  struct http_response *response, struct buffer *redirect)
{
    const char *proxy = request->unix_socket       ? ""
                        : is_given(request->proxy) ? request->proxy
                                                   : proxy_from_environment(origin);
    const enum address_scope allowed = request->allowed_scope
                                           ? request->allowed_scope(request->context, origin)
                                           : SCOPE_LINK_LOCAL;
    struct transfer t = {
        .curl = curl_easy_init(),
        .request = request,
        .response = response,
        .allowed_scope = proxy[0] ? SCOPE_LINK_LOCAL : allowed,
    };
    if (proxy[0] && !may_go_to_proxy(origin->host, allowed))
        response_fail(response, HTTP_OUT_OF_SCOPE, "its address is not allowed");
    else if (t.curl && configure(&t, origin, proxy))
        set_outcome(&t, perform(pool, &t), redirect);
    else
        response_fail(response, HTTP_UNREACHABLE, "out of memory");
    curl_easy_cleanup(t.curl);
    curl_slist_free_all(t.headers);
    curl_slist_free_all(t.connect_to);
}
