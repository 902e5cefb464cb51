/* An assessment takes some kilobytes, and those of many workloads differ only in their findings'
 * messages. So one is kept for all that are otherwise alike. */
#ifndef CLI_INVENTORY_KEPT_ASSESSMENTS_H
#define CLI_INVENTORY_KEPT_ASSESSMENTS_H

#include "cli/util/loader.h"

/* Takes over `assessment`, and returns one that is like it. NULL if memory ran out. */
const osfilter_assessment *assessments_keep(struct buffer *kept, const struct plugin *lib,
                                            osfilter_assessment *assessment);

void assessments_free(struct buffer *kept, const struct plugin *lib);

#endif
