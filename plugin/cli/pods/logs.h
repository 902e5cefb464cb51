/* The logs of crashed containers. A runtime that cannot run a container's command says so only
 * there. The program says which logs it wants, and whoever can reach the cluster fetches them. */
#ifndef CLI_PODS_LOGS_H
#define CLI_PODS_LOGS_H

#include "cli/pods/dump.h"

/* Prints "NAMESPACE POD CONTAINER current|previous" for the first of each set of siblings that
 * crashed alike, up to MAX_LOGS_LISTED lines. */
bool print_wanted_logs(const struct pod_dump *dump);

/* Fills in pods' `log` from FOLDER/NAMESPACE_POD_CONTAINER.log. A file may be missing; any other
 * failure has its complaint. */
bool read_logs(struct pod_dump *dump, const char *folder);

/* The pod itself if its log was read, or else the sibling whose log speaks for it, or NULL. */
const struct dumped_pod *log_witness(const struct dumped_pod *pod);

#endif
