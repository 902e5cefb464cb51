/* Could any node of a system meet a pod's selector and required affinity? */
#ifndef LIB_RULE_SCHEDULABLE_H
#define LIB_RULE_SCHEDULABLE_H

#include "lib/rule/selection.h"

/* The node may have any architecture, and any build on Windows but none on Linux. Its beta labels
 * equal its stable ones. */
bool is_schedulable(const struct selection *selection, osfilter_systems system);

/* The architectures of the nodes that could. `build` is a Windows node's label, or NULL for any. */
architecture_set schedulable_architectures(const struct selection *selection,
                                           osfilter_systems system, const struct symbol *build);

#endif
