#include "cli/http/proxy.h"

#include <stdlib.h>

#include "cli/http/address.h"

static const char *either_variable(const char *first, const char *second)
{
    const char *value = getenv(first);
    if (!value || !value[0])
        value = getenv(second);
    return value ? value : "";
}

/* "a.io" is that host and those below it; ".a.io" and "*.a.io" are only those below. */
static bool is_in_domain(struct text host, struct text domain)
{
    if (text_starts_with(domain, "*."))
        domain = (struct text){ domain.data + 1, domain.len - 1 };
    if (domain.len == 0 || domain.len > host.len)
        return false;
    const char *tail = host.data + host.len - domain.len;
    return text_equal_any_case((struct text){ tail, domain.len }, domain) &&
           (tail == host.data || domain.data[0] == '.' || tail[-1] == '.');
}

static bool entry_matches(struct text entry, const struct origin *target)
{
    struct text host, port;
    struct in6_addr address;
    split_host_port(entry, &host, &port);
    if (text_is(entry, "*"))
        return true;
    if (port.len > 0 && !text_is(port, target->port))
        return false;
    return address_parse(text_of(target->host), &address)
               ? address_is_in(&address, host)
               : is_in_domain(text_of(target->host), host);
}

static bool list_matches(const char *list, const struct origin *target)
{
    const char *separators = ", \t\r\n";
    while (*(list += strspn(list, separators))) {
        const struct text entry = { list, strcspn(list, separators) };
        if (entry_matches(entry, target))
            return true;
        list += entry.len;
    }
    return false;
}

const char *proxy_from_environment(const struct origin *target)
{
    if (strcmp(target->host, "localhost") == 0 || list_matches("127.0.0.0/8,::1", target) ||
        list_matches(either_variable("NO_PROXY", "no_proxy"), target))
        return "";
    return target->is_https ? either_variable("HTTPS_PROXY", "https_proxy")
                            : either_variable("HTTP_PROXY", "http_proxy");
}
