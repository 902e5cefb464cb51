/* The reports of `osfilter pods`. These complain on failure. */
#ifndef CLI_PODS_PRINT_H
#define CLI_PODS_PRINT_H

#include "cli/pods/diagnosis.h"

/* The pods that are not ok, by their owner and worst first. It reorders the diagnoses. */
bool print_pods_text(struct pod_report *report);

bool print_pods_json(const struct pod_report *report);

/* All that is known of the worst pod. Its JSON must have been kept. */
bool print_pod_explanation(const struct pod_report *report);

#endif
