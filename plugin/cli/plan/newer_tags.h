/* The later tags that may save a rebuild. */
#ifndef CLI_PLAN_NEWER_TAGS_H
#define CLI_PLAN_NEWER_TAGS_H

#include "cli/plan/plan.h"

/* Asks registries about the first `count` rebuilds. A failure leaves `newer_tag` empty. */
bool find_newer_tags(struct plan *plan, size_t count);

#endif
