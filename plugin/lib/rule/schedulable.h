/* Could any node of a system meet a pod's selector and required affinity? */
#ifndef LIB_RULE_SCHEDULABLE_H
#define LIB_RULE_SCHEDULABLE_H

#include "lib/rule/selection.h"

/* The node may have any architecture, and any build on Windows but none on Linux. Its beta labels
 * equal its stable ones. */
bool is_schedulable(const struct selection *selection, osfilter_systems system);

#endif
