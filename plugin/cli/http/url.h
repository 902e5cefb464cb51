/* The parts of a URL that decide where a request goes. */
#ifndef CLI_HTTP_URL_H
#define CLI_HTTP_URL_H

#include "common/buffer.h"

enum {
    ORIGIN_HOST_SIZE = 256,
};

struct origin {
    bool is_https;
    char host[ORIGIN_HOST_SIZE]; /* in lower case, and without an IPv6 address's brackets */
    char port[sizeof "65535"];
};

/* False unless `url` is a URL that starts with https:// or http://. */
bool url_origin(const char *url, struct origin *out);

bool origin_equal(const struct origin *a, const struct origin *b);

/* Whether `pattern`, which is HOST or HOST:PORT, names it. HOST alone is every port. */
bool origin_matches(const struct origin *origin, struct text pattern);

/* Splits HOST, HOST:PORT, [IPV6]:PORT or a bare IPv6 address. `port` may come out empty. */
void split_host_port(struct text text, struct text *host, struct text *port);

/* Appends "name=value", encoded, after a '&' unless `out` is empty or ends with '?'. */
void url_put_parameter(struct buffer *out, const char *name, struct text value);

#endif
