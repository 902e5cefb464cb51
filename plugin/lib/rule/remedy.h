/* The selector and the requirements that mend a pod's findings. */
#ifndef LIB_RULE_REMEDY_H
#define LIB_RULE_REMEDY_H

#include "lib/rule/findings.h"

/* `shown` points into the rest, so it is filled where it stays. */
struct remedy {
    osfilter_remedy shown;
    osfilter_label selector[3];
    osfilter_requirement requirements[1 + EXCLUSION_KINDS];
    osfilter_text values[ARCHITECTURE_COUNT + SERVER_BUILD_COUNT];
    char build[WINDOWS_VERSION_SIZE];
};

/* `needs` is that of the findings which are not silenced, together. */
void remedy_advise(struct remedy *out, const osfilter_pod *pod, const struct assessment *assessment,
                   unsigned needs);

/* The part that may be written with no one to look at it. */
void remedy_fix(struct remedy *out, const osfilter_pod *pod, const struct assessment *assessment,
                unsigned needs);

#endif
