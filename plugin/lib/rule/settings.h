/* osfilter_options, once they have been checked. */
#ifndef LIB_RULE_SETTINGS_H
#define LIB_RULE_SETTINGS_H

#include "lib/rule/architecture.h"
#include "osfilter.h"

struct rule_settings {
    osfilter_options options;
    architecture_set architectures;
};

#endif
