/* Whether an object can take more of ours. An update that drops them is refused, or rolls a
 * DaemonSet's pods, unless we can read it and give them back. */
#ifndef LIB_PROTOCOL_ROOM_H
#define LIB_PROTOCOL_ROOM_H

#include "lib/json/pod_spans.h"
#include "lib/rule/pin_policy.h"

struct room_inquiry {
    struct span object;
    struct span template; /* absent for a Pod */
    const struct pod_spans *pod;
    struct additions ours; /* what it has now */
};

/* False if `wanted` would take it past a limit of ours, or past the API server's on annotations. */
bool has_room_for(struct source *source, const struct room_inquiry *inquiry,
                  struct additions wanted);

#endif
