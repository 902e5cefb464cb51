/* Adds what kustomizations and charts make to the inventory, each object with its place in the tree. */
#ifndef CLI_INVENTORY_BUILT_H
#define CLI_INVENTORY_BUILT_H

#include "cli/inventory/inventory.h"

/* Runs the renders that serve more than the surroundings, or else those. What cannot be rendered is
 * recorded or complained of. With `will_fix`, each kustomization's output is kept. */
void add_renders(struct inventory *inventory, bool are_surroundings, bool will_fix);

/* Puts the workloads in the order of their places, so that those of one source are together. */
void sort_by_place(struct inventory *inventory);

/* A base that does not build, or has a stand-in for an image, is deployed only through its overlays,
 * so a fix need not suit it. */
void dismiss_unfinished_bases(struct inventory *inventory);

#endif
