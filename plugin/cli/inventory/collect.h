/* Reads the user's files into an inventory. */
#ifndef CLI_INVENTORY_COLLECT_H
#define CLI_INVENTORY_COLLECT_H

#include "cli/inventory/inventory.h"

struct collect_options {
    bool as_found; /* a file that was named is passed over if it would be in a folder */
    bool will_fix;
    bool is_rendered; /* the walk is loaded already, and no chart or kustomization bears on it */
    bool wants_kustomize_origin;
};

/* For files that are rendered: finds them, and keeps their bytes. False if memory ran out. */
bool load_rendered(struct inventory *inventory, struct operands paths);

/* An unreadable file is complained of and counted. False on any other failure. */
bool collect(struct inventory *inventory, struct operands paths, struct collect_options options);

#endif
