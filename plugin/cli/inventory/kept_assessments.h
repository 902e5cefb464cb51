/* An assessment takes some kilobytes, and those of many workloads differ only in their findings'
 * messages. So one is kept for all that are otherwise alike. */
#ifndef CLI_INVENTORY_KEPT_ASSESSMENTS_H
#define CLI_INVENTORY_KEPT_ASSESSMENTS_H

#include "cli/util/loader.h"
#include "common/buffer.h"
#include "common/index.h"

/* Starts zeroed. */
struct kept_assessments {
    struct buffer all;
    struct buffer keys; /* all that tells each from the others */
    struct index by_key;
};

/* Takes over `assessment`, and returns one that is like it. NULL if memory ran out. */
const osfilter_assessment *assessments_keep(struct kept_assessments *kept, const struct plugin *lib,
                                            osfilter_assessment *assessment);

void assessments_free(struct kept_assessments *kept, const struct plugin *lib);

#endif
