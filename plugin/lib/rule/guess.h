/* The OS to assume for a pod that names none. docs/rule.md gives the same rows, with reasons. */
#ifndef LIB_RULE_GUESS_H
#define LIB_RULE_GUESS_H

#include "lib/rule/pod.h"

/* The cause of a guess that rests on nothing but `default_os`. */
#define CAUSE_DEFAULT_OS "default-os"
#define CAUSE_OTHER_SELECTOR "other-selector"
#define CAUSE_WINDOWS_HINT "windows-hint"
#define CAUSE_HOST_PROCESS "host-process"
#define CAUSE_LINUX_FIELD "linux-field"
#define CAUSE_IMAGE "image"

struct guess guess_os(const osfilter_pod *pod, osfilter_systems default_os);

/* Why the pod may be meant for another OS than `system`, as a guess's cause; or NULL. */
const char *sign_of_other_os(const osfilter_pod *pod, osfilter_systems system);

#endif
