/* What to do about the pods of one owner. */
#ifndef CLI_PODS_ADVICE_H
#define CLI_PODS_ADVICE_H

#include "cli/pods/diagnosis.h"
#include "common/labels.h"

#define OPT_OUT_ADVICE                                                                        \
    "if the webhook is wrong about it, give its manifest the pod label " SKIP_LABEL "=true, " \
    "and create the pod again"

/* Assesses its replacement with what is inferred from its failure too. */
const osfilter_assessment *assess_with_failure(const struct pod_report *report,
                                               const struct diagnosis *d);

/* Writes indented, printable lines. */
void put_advice(const struct pod_report *report, const struct diagnosis *d, bool has_colour,
                struct buffer *out);

#endif
