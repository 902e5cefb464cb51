/* The assumed list is only what clusters commonly have, so a pod that is meant for none of it is
 * held against what it is meant for. */
#ifndef LIB_RULE_ASSUMED_LIST_H
#define LIB_RULE_ASSUMED_LIST_H

#include "lib/rule/fit_table.h"

/* As fit_table_of(). It appends such platforms to the list, and leaves out of the table those that
 * they stand in for. */
struct fit_table fit_table_assuming(const osfilter_pod *pod, osfilter_systems admitted,
                                    struct platform_list *list);

#endif
