/* Words that suggest a pod is meant for Windows. A hint only ever stops a pin to Linux, so one
 * that is wrong costs little, and one that is missed leaves a pod with nowhere to run. */
#ifndef LIB_RULE_WINDOWS_HINTS_H
#define LIB_RULE_WINDOWS_HINTS_H

#include "common/text.h"

/* These give the word that they find, which is static, or NULL. */
const char *windows_hint_in_text(struct text text);
const char *windows_hint_in_image(struct text image);

#endif
