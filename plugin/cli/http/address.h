/* IP addresses, and which of them are on the public internet. */
#ifndef CLI_HTTP_ADDRESS_H
#define CLI_HTTP_ADDRESS_H

#include <netinet/in.h>

#include "common/text.h"

/* Every address is held as IPv6, with IPv4 in its mapped form. */
bool address_parse(struct text text, struct in6_addr *out);

/* `network` is an address, or one with a prefix length as in "10.0.0.0/8". */
bool address_is_in(const struct in6_addr *address, struct text network);

/* False for loopback, link-local, private, shared, multicast and reserved addresses, and for IPv6
 * addresses that lead to one of those. */
bool address_is_public(const struct sockaddr *address);

/* Asks the resolver. A name that it does not know has no address, private or other. */
bool host_has_private_address(const char *host);

#endif
