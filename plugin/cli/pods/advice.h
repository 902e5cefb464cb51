/* What to do about the pods of one owner. */
#ifndef CLI_PODS_ADVICE_H
#define CLI_PODS_ADVICE_H

#include "cli/pods/diagnosis.h"
#include "common/labels.h"

#define OPT_OUT_ADVICE                                                                        \
    "if the webhook is wrong about it, give its manifest the pod label " SKIP_LABEL "=true, " \
    "and create the pod again"

/* The OS of the pod's node, if the pod runs there; or else 0. */
osfilter_systems system_run_on(const struct pod_dump *dump, const struct dumped_pod *pod);

/* Writes indented, printable lines. `proven` holds the systems on which the owner's pods run. */
void put_advice(const struct pod_report *report, const struct diagnosis *d, osfilter_systems proven,
                bool has_colour, struct buffer *out);

#endif
