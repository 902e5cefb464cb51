/* Gardener records a machine's image on its MachineClass, and its support in a CloudProfile. */
#ifndef CLI_NODES_GARDENER_H
#define CLI_NODES_GARDENER_H

#include <time.h>

#include "cli/nodes/node.h"

struct gardener {
    time_t now;
    json_t *machines;         /* name to { name, class } */
    json_t *machines_by_node; /* the same, by their node's name */
    json_t *classes;          /* "namespace/name" to { distribution, version } */
    json_t *versions;         /* version_key() to a list of { version, classification } */
    bool has_profile;
};

void gardener_open(struct gardener *gardener, time_t now);
void gardener_close(struct gardener *gardener);

/* Takes a Machine, a MachineClass or a CloudProfile, and passes over anything else. */
void gardener_read(struct gardener *gardener, const struct object *object);

/* Puts what is known into the node. */
void gardener_describe(const struct gardener *gardener, json_t *node);

#endif
