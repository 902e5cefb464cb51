#include "cli/http/address.h"

#include <arpa/inet.h>
#include <netdb.h>

/* From IANA's registries of special-purpose addresses. */
static const char *const private_networks[] = {
    "0.0.0.0/8",     "10.0.0.0/8",      "100.64.0.0/10",  "127.0.0.0/8",
    "172.16.0.0/12", "192.0.0.0/24",    "192.0.2.0/24",   "192.168.0.0/16",
    "198.18.0.0/15", "198.51.100.0/24", "203.0.113.0/24", "224.0.0.0/3",
    "2001::/23",     "2001:db8::/32",   "168.63.129.16", /* Azure's host agent */
};

static struct in6_addr map_ipv4(const void *ipv4)
{
    struct in6_addr address = { .s6_addr = { [10] = 0xFF, [11] = 0xFF } };
    memcpy(&address.s6_addr[12], ipv4, sizeof(struct in_addr));
    return address;
}

bool address_parse(struct text text, struct in6_addr *out)
{
    char string[INET6_ADDRSTRLEN] = "";
    struct in_addr ipv4;
    if (text.len >= sizeof string || memchr(text.data, '\0', text.len))
        return false;
    memcpy(string, text.data, text.len);
    if (inet_pton(AF_INET, string, &ipv4) != 1)
        return inet_pton(AF_INET6, string, out) == 1;
    *out = map_ipv4(&ipv4);
    return true;
}

bool address_is_in(const struct in6_addr *address, struct text network)
{
    const char *end = network.data + network.len;
    const char *slash = memchr(network.data, '/', network.len);
    const struct text start = { network.data, (size_t)((slash ? slash : end) - network.data) };
    struct in6_addr first;
    if (!address_parse(start, &first) || slash == end - 1)
        return false;

    unsigned bits = slash ? 0 : 128;
    for (const char *digit = slash ? slash + 1 : end; digit < end; digit++) {
        if (!ascii_is_digit(*digit) || bits > 128)
            return false;
        bits = bits * 10 + (unsigned)(*digit - '0');
    }
    if (slash && !memchr(start.data, ':', start.len))
        bits += 96;
    if (bits > 128)
        return false;
    for (unsigned i = 0; i < bits; i++)
        if ((address->s6_addr[i / 8] ^ first.s6_addr[i / 8]) & 0x80 >> i % 8)
            return false;
    return true;
}

static enum address_scope scope_of(struct in6_addr address)
{
    if (address_is_in(&address, text_of("64:ff9b::/96"))) /* NAT64 */
        address = map_ipv4(&address.s6_addr[12]);
    else if (address_is_in(&address, text_of("2002::/16"))) /* 6to4 */
        address = map_ipv4(&address.s6_addr[2]);

    if (address_is_in(&address, text_of("169.254.0.0/16")) || IN6_IS_ADDR_LINKLOCAL(&address))
        return SCOPE_LINK_LOCAL;
    for (size_t i = 0; i < COUNT_OF(private_networks); i++)
        if (address_is_in(&address, text_of(private_networks[i])))
            return SCOPE_PRIVATE;
    return IN6_IS_ADDR_V4MAPPED(&address) || address_is_in(&address, text_of("2000::/3"))
               ? SCOPE_PUBLIC
               : SCOPE_PRIVATE;
}

enum address_scope address_scope(const struct sockaddr *address)
{
    const struct sockaddr_in *ipv4 = (const void *)address;
    const struct sockaddr_in6 *ipv6 = (const void *)address;
    if (address->sa_family == AF_INET)
        return scope_of(map_ipv4(&ipv4->sin_addr));
    return address->sa_family == AF_INET6 ? scope_of(ipv6->sin6_addr) : SCOPE_PRIVATE;
}

bool host_scope(const char *host, bool may_resolve, enum address_scope *out)
{
    /* These are loopback by RFC 6761, whatever this resolver knows of them. */
    const char *last_label = strrchr(host, '.');
    *out = last_label && strcmp(last_label, ".localhost") == 0 ? SCOPE_PRIVATE : SCOPE_PUBLIC;
    if (*out == SCOPE_PRIVATE)
        return true;

    const struct addrinfo hints = { may_resolve ? 0 : AI_NUMERICHOST, .ai_socktype = SOCK_STREAM };
    struct addrinfo *found;
    const int status = getaddrinfo(host, NULL, &hints, &found);
    if (status != 0)
        return status != EAI_AGAIN;
    for (const struct addrinfo *each = found; each; each = each->ai_next)
        if (address_scope(each->ai_addr) > *out)
            *out = address_scope(each->ai_addr);
    freeaddrinfo(found);
    return true;
}
