/* Where a pod fits, as its explanation shows it: what the library says, corrected by the diagnosis,
 * so that neither contradicts the other. */
#ifndef CLI_PODS_FIT_REPORT_H
#define CLI_PODS_FIT_REPORT_H

#include "cli/pods/diagnosis.h"

/* Of the listed platforms. No two sets overlap. */
struct listed_fit {
    osfilter_platform_set fitting;
    osfilter_platform_set seen; /* it runs there, though its images do not say so */
    osfilter_platform_set doubtful;
    osfilter_platform_set failing;
    osfilter_platform_set kept_off;
};

struct listed_fit listed_fit_of(const struct pod_report *report, const struct diagnosis *d);

/* A printable table of the nodes, by platform and fit, after an empty line. */
void put_node_table(const struct pod_report *report, const struct diagnosis *d, struct buffer *out);

#endif
