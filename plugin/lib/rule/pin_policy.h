/* What a pod or a DaemonSet's template should carry of ours, given what it carried before. Each is
 * assessed without that, as its author wrote it. */
#ifndef LIB_RULE_PIN_POLICY_H
#define LIB_RULE_PIN_POLICY_H

#include "lib/rule/assess.h"

/* All that we add. */
struct additions {
    struct os_pin pin;
    struct exclusions exclusions;
};

/* A Pod has ours from a template, a backup, or an earlier call in the same admission. */
struct additions additions_for_pod(const osfilter_pod *pod, const struct assessment *assessment,
                                   struct additions inherited);

struct additions additions_for_template(const osfilter_pod *pod,
                                        const struct assessment *assessment,
                                        struct additions previous, bool images_changed);

#endif
