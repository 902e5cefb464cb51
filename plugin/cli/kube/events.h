/* Applies a watch's stream of events to the node cache, however the stream is cut into pieces. */
#ifndef CLI_KUBE_EVENTS_H
#define CLI_KUBE_EVENTS_H

#include "cli/kube/node_cache.h"

struct events {
    struct node_cache *cache;
    struct buffer *version; /* follows the last event that was applied */
    struct buffer *problem;
    struct buffer pending;
    size_t count;
    long error_code; /* of the ERROR event that ended the stream, or 0 */
};

/* False, with `problem` set, if the stream cannot be followed any further. */
bool events_receive(struct events *events, struct text piece);

/* Whether the stream so far ends between two events. */
bool events_are_whole(const struct events *events);

void events_release(struct events *events);

#endif
