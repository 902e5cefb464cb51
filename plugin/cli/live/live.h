/* A live cluster as a command's input, for `kubectl osfilter`. */
#ifndef CLI_LIVE_LIVE_H
#define CLI_LIVE_LIVE_H

#include "cli/live/feed.h"
#include "cli/live/subject.h"
#include "cli/util/platforms.h"

enum live_input {
    LIVE_SUBJECT, /* one pod or workload, and what bears on it */
    LIVE_PODS,
    LIVE_WORKLOADS,
    LIVE_NODES,
};

/* Starts zeroed. Set the first two. */
struct live {
    enum live_input input;
    struct kubectl_flags flags;

    struct session session;
    struct subject subject;
    struct feed feed;

    /* The fetching thread's. */
    struct reply reply;
    bool needs_nodes;     /* to go on at all */
    bool lacks_platforms; /* the user gave none */
    unsigned mentioned;   /* a bit for each built-in kind that the pages so far may refer to */
    struct buffer listed; /* the names of the lists that were fetched */
};

/* Connects, and makes the cluster the walk's input. `words` name the subject, if there is one.
 * Complains on failure. Release it in either case. */
bool live_start(struct live *live, const struct cluster_platforms *platforms, struct operands words,
                struct walk *walk);
void live_release(struct live *live);

#endif
