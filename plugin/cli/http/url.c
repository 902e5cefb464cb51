#include "cli/http/url.h"

#include <curl/curl.h>

#include "cli/util/memory.h"

void split_host_port(struct text text, struct text *host, struct text *port)
{
    const char *end = text.data + text.len;
    const char *colon = memrchr(text.data, ':', text.len);
    bool has_port = colon && (colon == memchr(text.data, ':', text.len) || colon[-1] == ']');
    *host = (struct text){ text.data, has_port ? (size_t)(colon - text.data) : text.len };
    *port = has_port ? (struct text){ colon + 1, (size_t)(end - colon - 1) } : text_of("");
    if (host->len >= 2 && host->data[0] == '[' && host->data[host->len - 1] == ']')
        *host = (struct text){ host->data + 1, host->len - 2 };
}

/* A host that was percent-encoded may not: libcurl reads "%31" as "1", and that as "0.0.0.1". */
static bool reads_as_itself(CURLU *scratch, const char *host)
{
    char url[sizeof "http://" + ORIGIN_HOST_SIZE], *again = NULL;
    snprintf(url, sizeof url, "http://%s", host);
    const bool is_same = !curl_url_set(scratch, CURLUPART_URL, url, 0) &&
                         !curl_url_get(scratch, CURLUPART_HOST, &again, 0) &&
                         strcmp(host, again) == 0;
    curl_free(again);
    return is_same;
}

bool url_origin(const char *url, struct origin *out)
{
    *out = (struct origin){ .is_https = strncasecmp(url, "https://", strlen("https://")) == 0 };
    CURLU *parsed = curl_url();
    char *host = NULL, *port = NULL;
    bool is_url = parsed &&
                  (out->is_https || strncasecmp(url, "http://", strlen("http://")) == 0) &&
                  !curl_url_set(parsed, CURLUPART_URL, url, 0) &&
                  !curl_url_get(parsed, CURLUPART_HOST, &host, 0) &&
                  !curl_url_get(parsed, CURLUPART_PORT, &port, CURLU_DEFAULT_PORT) &&
                  strlen(host) < sizeof out->host && reads_as_itself(parsed, host);
    if (is_url) {
        struct text name, none;
        split_host_port(text_of(host), &name, &none);
        for (size_t i = 0; i < name.len; i++)
            out->host[i] = ascii_lower(name.data[i]);
        snprintf(out->port, sizeof out->port, "%s", port);
    }
    curl_free(host);
    curl_free(port);
    curl_url_cleanup(parsed);
    return is_url;
}

bool origin_equal(const struct origin *a, const struct origin *b)
{
    return a->is_https == b->is_https && strcmp(a->host, b->host) == 0 &&
           strcmp(a->port, b->port) == 0;
}

bool origin_matches(const struct origin *origin, struct text pattern)
{
    struct text host, port;
    split_host_port(pattern, &host, &port);
    return text_equal_any_case(host, text_of(origin->host)) &&
           (port.len == 0 || text_is(port, origin->port));
}

void url_put_parameter(struct buffer *out, const char *name, struct text value)
{
    bool is_first = out->len == 0 || out->data[out->len - 1] == '?';
    /* To libcurl, a length of 0 means that the string has a terminator. */
    char *encoded = curl_easy_escape(NULL, value.len > 0 ? value.data : "", (int)value.len);
    if (encoded)
        buffer_printf(out, "%s%s=%s", is_first ? "" : "&", name, encoded);
    else
        memory_note(OSFILTER_ERROR_MEMORY);
    curl_free(encoded);
}
