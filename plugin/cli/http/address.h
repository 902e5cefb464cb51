/* IP addresses, and how far from this machine they lead. */
#ifndef CLI_HTTP_ADDRESS_H
#define CLI_HTTP_ADDRESS_H

#include <netinet/in.h>

#include "common/text.h"

/* Every address is held as IPv6, with IPv4 in its mapped form. */
bool address_parse(struct text text, struct in6_addr *out);

/* `network` is an address, or one with a prefix length as in "10.0.0.0/8". */
bool address_is_in(const struct in6_addr *address, struct text network);

/* From the widest to the narrowest. An IPv6 address that leads to an IPv4 one has that one's. */
enum address_scope {
    SCOPE_PUBLIC,
    SCOPE_PRIVATE,    /* also loopback, shared, multicast and reserved */
    SCOPE_LINK_LOCAL, /* where clouds have their metadata servers */
};

enum address_scope address_scope(const struct sockaddr *address);

/* The narrowest of its addresses. False, and SCOPE_PUBLIC, if the resolver gave no answer; a name
 * that it does not know counts as public. Without `may_resolve`, it knows only numbers. */
bool host_scope(const char *host, bool may_resolve, enum address_scope *out);

#endif
