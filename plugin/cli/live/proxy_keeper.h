/* `kubectl proxy`, on a socket in a private folder. It logs in once, and passes on GET alone.
 *
 * A child of ours, the keeper, starts it. The keeper ends it and removes the folder when a pipe from
 * this process closes, which it does however this process ends. */
#ifndef CLI_LIVE_PROXY_KEEPER_H
#define CLI_LIVE_PROXY_KEEPER_H

#include <sys/types.h>
#include <sys/un.h>

#include "cli/live/kubectl.h"

/* Starts zeroed. */
struct proxy_keeper {
    char socket[sizeof((struct sockaddr_un){ 0 }).sun_path];
    pid_t keeper;
    int lifeline; /* the pipe */
    int output;   /* kubectl's standard output */
};

/* Call it while there is one thread. These two complain on failure. */
bool proxy_keeper_start(struct proxy_keeper *proxy, const struct kubectl_flags *flags);

/* Waits until the socket takes requests. */
bool proxy_keeper_await(struct proxy_keeper *proxy);

/* Returns once kubectl and the folder are gone. May be called again. */
void proxy_keeper_stop(struct proxy_keeper *proxy);

#endif
