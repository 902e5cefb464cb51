/* What is said of a pod beside the cause of its state. It holds users' text, and is not yet printable. */
#ifndef CLI_PODS_MESSAGE_H
#define CLI_PODS_MESSAGE_H

#include "cli/pods/cause.h"

/* Fills an empty `out` with all of it, the cause first. Nothing for a pod with no trouble. */
void put_pod_message(const struct pod_report *report, const struct diagnosis *d,
                     struct buffer *out);

/* Steps through the findings beside the one that is the cause. Start with an index of 0. */
const osfilter_finding *next_other_finding(const struct pod_report *report,
                                           const struct diagnosis *d, size_t *index);

/* Whether it fails or waits, and the cause of its state is not known to be why. */
bool has_other_trouble(const struct diagnosis *d);

/* What is known of that trouble. */
void put_other_trouble(const struct pod_report *report, const struct diagnosis *d,
                       struct buffer *out);

/* The line of a log that the diagnosis rests on, and whose it is. May write nothing. */
void put_log_quote(const struct diagnosis *d, struct buffer *out);

/* What failed in an ephemeral container. May write nothing. */
void put_pod_note(const struct dumped_pod *pod, struct buffer *out);

/* The command that explains the pod. */
void put_explaining_command(const struct diagnosis *d, struct buffer *out);

#endif
