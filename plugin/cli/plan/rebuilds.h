/* The order in which to rebuild images. */
#ifndef CLI_PLAN_REBUILDS_H
#define CLI_PLAN_REBUILDS_H

#include "cli/plan/plan.h"

/* DaemonSets' images come first. Within each part, the next is the one that frees most once those
 * before it are done; and where none frees more, the one that blocks most. False if memory ran out. */
bool order_rebuilds(struct plan *plan);

#endif
