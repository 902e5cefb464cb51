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
    struct buffer caution;
};

/* The three of an assessment. */
struct remedies {
    struct remedy advice, fix, preventive_fix;
};

/* For the findings that `context` does not silence. False if memory ran out. Release them even so. */
bool remedies_fill(struct remedies *out, const osfilter_pod *pod,
                   const struct assessment *assessment, const struct findings *found,
                   const osfilter_context *context);
void remedies_release(struct remedies *remedies);

bool is_rule_ignored(const osfilter_context *context, const char *rule);

#endif
