/* What a plan does not cover. */
#ifndef CLI_PLAN_LIMITS_H
#define CLI_PLAN_LIMITS_H

#include "cli/plan/plan.h"

/* Gives `tell` a sentence for each. */
void tell_limits(const struct plan *plan, void (*tell)(const char *, void *), void *context);

#endif
