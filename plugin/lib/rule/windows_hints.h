/* Words that suggest a pod is meant for Windows. A hint only ever stops a pin to Linux, so one
 * that is wrong costs little, and one that is missed leaves a pod with nowhere to run. */
#ifndef LIB_RULE_WINDOWS_HINTS_H
#define LIB_RULE_WINDOWS_HINTS_H

#include "common/text.h"

bool text_hints_at_windows(struct text text);
bool image_hints_at_windows(struct text image);

#endif
