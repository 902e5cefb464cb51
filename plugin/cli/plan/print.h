/* A plan's formats. Each complains if it cannot be written. */
#ifndef CLI_PLAN_PRINT_H
#define CLI_PLAN_PRINT_H

#include "cli/plan/plan.h"

enum {
    REBUILDS_ON_ONE_SCREEN = 5
};

/* Unless it `is_whole`, each list is cut so that all fits one screen. */
bool print_plan_text(const struct plan *plan, bool is_whole);
bool print_plan_json(const struct plan *plan);
bool print_plan_html(const struct plan *plan);

#endif
