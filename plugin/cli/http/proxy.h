/* The proxy that the environment names, chosen as Go chooses it for kubectl and containerd.
 * libcurl's own choice differs: it takes ALL_PROXY, proxies loopback and knows no HOST:PORT. */
#ifndef CLI_HTTP_PROXY_H
#define CLI_HTTP_PROXY_H

#include "cli/http/url.h"

/* "" for a direct connection. */
const char *proxy_from_environment(const struct origin *target);

#endif
