/* Reads the user's files into an inventory. */
#ifndef CLI_INVENTORY_COLLECT_H
#define CLI_INVENTORY_COLLECT_H

#include "cli/inventory/inventory.h"

struct collect_options {
    bool as_found; /* the files are judged as they would be in a run on their whole work tree */
    bool will_fix;
    bool is_rendered; /* the walk is loaded already, and no chart or kustomization bears on it */
};

/* For files that are rendered: finds them, and keeps their bytes. False if memory ran out. */
bool load_rendered(struct inventory *inventory, struct operands paths);

/* Renders the kustomizations and charts among the paths. An unreadable file is complained of and counted. False on any other failure. */
bool collect(struct inventory *inventory, struct operands paths, struct collect_options options);

#endif
