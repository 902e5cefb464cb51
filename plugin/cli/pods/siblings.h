/* Siblings are the pods that one owner made from one template. Those on one platform should fare
 * alike, so one log speaks for all; and if they fail while others run, the platform is the likely
 * cause. */
#ifndef CLI_PODS_SIBLINGS_H
#define CLI_PODS_SIBLINGS_H

#include "cli/pods/dump.h"

/* Sets the last fields of each pod. Read logs and images first. */
void compare_siblings(struct pod_dump *dump);

#endif
