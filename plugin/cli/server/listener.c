#include "cli/server/listener.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/http/url.h"
#include "cli/util/terminal.h"

/* Returns the port, or NULL. */
static const char *split_address(const char *address, char host[NI_MAXHOST])
{
    struct text name, port;
    split_host_port(text_of(address), &name, &port);
    snprintf(host, NI_MAXHOST, "%.*s", TEXT_ARGS(name));

    char *end;
    bool is_port = ascii_is_digit(*port.data) && strtol(port.data, &end, 10) <= UINT16_MAX && !*end;
    return is_port ? port.data : NULL;
}

void socket_set_buffers(int fd, size_t bytes)
{
    const int whole = (int)bytes, half = whole / 2; /* which the kernel doubles */
    setsockopt(fd, SOL_SOCKET, SO_RCVBUF, &half, sizeof half);
    setsockopt(fd, SOL_SOCKET, SO_SNDBUF, &half, sizeof half);
    setsockopt(fd, IPPROTO_TCP, TCP_WINDOW_CLAMP, &whole, sizeof whole);
}

static int listen_at(const struct addrinfo *at)
{
    const int on = 1, off = 0;
    int fd = socket(at->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return -1;
    setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    if (at->ai_family == AF_INET6)
        setsockopt(fd, IPPROTO_IPV6, IPV6_V6ONLY, &off, sizeof off);
    if (bind(fd, at->ai_addr, at->ai_addrlen) == 0 && listen(fd, SOMAXCONN) == 0)
        return fd;
    int cause = errno;
    close(fd);
    errno = cause;
    return -1;
}

/* The other family is tried only where the host lacks this one, never because the port is taken. */
static int listen_preferring(const struct addrinfo *choices, int family)
{
    errno = EAFNOSUPPORT;
    for (int pass = 0; pass < 2; pass++) {
        for (const struct addrinfo *at = choices; at; at = at->ai_next) {
            if ((at->ai_family == family) != (pass == 0))
                continue;
            int fd = listen_at(at);
            if (fd >= 0 || (errno != EAFNOSUPPORT && errno != EADDRNOTAVAIL))
                return fd;
        }
    }
    return -1;
}

static void put_bound_address(int fd, struct buffer *out)
{
    struct sockaddr_storage address = { 0 };
    socklen_t len = sizeof address;
    char host[NI_MAXHOST] = "", port[NI_MAXSERV] = "";
    getsockname(fd, (struct sockaddr *)&address, &len);
    getnameinfo((struct sockaddr *)&address, len, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    buffer_printf(out, strchr(host, ':') ? "[%s]:%s" : "%s:%s", host, port);
}

int listener_open(const char *flag, const char *address, struct buffer *bound)
{
    char host[NI_MAXHOST];
    const char *port = split_address(address, host);
    if (!port) {
        complain("%s takes HOST:PORT, as in 127.0.0.1:8080, not \"%s\"", flag, address);
        return -1;
    }

    struct addrinfo *choices;
    const struct addrinfo hints = { .ai_flags = AI_PASSIVE, .ai_socktype = SOCK_STREAM };
    int result = getaddrinfo(host[0] ? host : NULL, port, &hints, &choices);
    if (result != 0) {
        complain("%s %s: %s", flag, address, gai_strerror(result));
        return -1;
    }
    /* IPv6's wildcard takes IPv4 too. */
    int fd = listen_preferring(choices, host[0] ? AF_INET : AF_INET6);
    if (fd < 0)
        complain("%s %s: %s", flag, address, strerror(errno));
    else
        put_bound_address(fd, bound);
    freeaddrinfo(choices);
    return fd;
}
