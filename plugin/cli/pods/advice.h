/* What to do about the pods of one owner. */
#ifndef CLI_PODS_ADVICE_H
#define CLI_PODS_ADVICE_H

#include "cli/pods/diagnosis.h"

/* Orders pods by their owner, and is 0 for two of the same. A pod with none stands alone. */
int compare_owners(const struct dumped_pod *a, const struct dumped_pod *b);

/* The OS of the pod's node, if the pod runs there; or else 0. */
osfilter_systems system_run_on(const struct pod_dump *dump, const struct dumped_pod *pod);

/* Writes indented, printable lines. `proven` holds the systems on which the owner's pods run. */
void put_advice(const struct pod_report *report, const struct diagnosis *d, osfilter_systems proven,
                bool has_colour, struct buffer *out);

#endif
