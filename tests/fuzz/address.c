/* URLs, networks and NO_PROXY: an origin reads back as itself, and loopback is never proxied. */
#include <stdlib.h>

#include "cli/http/address.h"
#include "cli/http/proxy.h"
#include "fuzz/target.h"

static void require_read_back(const struct origin *origin)
{
    struct buffer url = { 0 };
    struct origin again;
    buffer_printf(&url, strchr(origin->host, ':') ? "%s://[%s]:%s/" : "%s://%s:%s/",
                  origin->is_https ? "https" : "http", origin->host, origin->port);
    require(!url_origin(buffer_string(&url), &again) || origin_equal(origin, &again));
    buffer_free(&url);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct text input = { (const char *)data, size };
    struct text host, port;
    split_host_port(input, &host, &port);
    require(host.len + port.len <= size);

    struct in6_addr address = { 0 };
    bool is_address = address_parse(input, &address);
    require(address_is_in(&address, input) || !is_address);

    /* Unlike setenv, putenv keeps no copy of each value. */
    struct buffer variable = { 0 };
    buffer_printf(&variable, "NO_PROXY=%.*s", TEXT_ARGS(input));
    const char *string = buffer_string(&variable) + strlen("NO_PROXY=");
    struct origin origin, remote = { true, "registry.test", "443" }, own = { true, "::1", "443" };
    if (url_origin(string, &origin))
        require_read_back(&origin);
    require(putenv(variable.data) == 0 && setenv("HTTPS_PROXY", "proxy.test", 1) == 0);
    const char *proxy = proxy_from_environment(&remote);
    require(!proxy[0] || strcmp(proxy, "proxy.test") == 0);
    require(!proxy_from_environment(&own)[0]);
    unsetenv("NO_PROXY");
    buffer_free(&variable);
    return 0;
}
