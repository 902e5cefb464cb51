/* The list that a --platforms with the entry `nodes` stands for, as Nodes come and go.
 * It takes no lock and reads no clock. */
#ifndef CLI_WEBHOOK_NODE_PLATFORMS_H
#define CLI_WEBHOOK_NODE_PLATFORMS_H

#include "cli/util/loader.h"

/* Why the assumed platforms stand in for the Nodes' own. */
enum platforms_gap {
    NO_GAP,
    NODES_NOT_LISTED,
    NO_PLATFORM_KNOWN,
    TOO_MANY_PLATFORMS,
};

/* Set the first two, and update it before use. */
struct node_platforms {
    const struct plugin *lib;
    struct text entries;

    osfilter_platforms *list; /* NULL only if none could ever be made */
    enum platforms_gap gap;
    double good_until; /* update it then, even if no Node has changed */
    struct buffer seen;
};

/* `nodes` is NULL before the first list. A platform stays for a day after its last Node, since its
 * group may only be scaled to zero. If no new list can be made, the old one stays. */
void node_platforms_update(struct node_platforms *platforms, const osfilter_nodes *nodes,
                           double now);

void node_platforms_release(struct node_platforms *platforms);

#endif
