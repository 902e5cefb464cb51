#ifndef CLI_SERVER_LISTENER_H
#define CLI_SERVER_LISTENER_H

#include "common/buffer.h"

/* Listens on HOST:PORT, [IPV6]:PORT, or :PORT for every address, and writes the address that it
 * got, which tells what port 0 became. Returns the socket, or -1 having complained of `flag`. */
int listener_open(const char *flag, const char *address, struct buffer *bound);

/* Bounds what the kernel holds in each direction. A connection starts with its listener's. */
void socket_set_buffers(int fd, size_t bytes);

#endif
