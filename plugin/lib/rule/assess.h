/* Where a pod can run, with no nodes at hand. */
#ifndef LIB_RULE_ASSESS_H
#define LIB_RULE_ASSESS_H

#include "lib/rule/pod.h"

enum {
    BOTH_SYSTEMS = OSFILTER_LINUX | OSFILTER_WINDOWS
};

/* Also gives a word for what calls for the pin, or NULL where the guess does or there is none. */
osfilter_assessment assess(const osfilter_pod *pod, const char **pin_cause);

#endif
