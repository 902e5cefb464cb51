/* What a diagnosis rests on, in words. What these write holds users' text, and is not yet printable. */
#ifndef CLI_PODS_CAUSE_H
#define CLI_PODS_CAUSE_H

#include "cli/pods/diagnosis.h"

/* A list of pods or nodes names this many, and counts the rest. */
enum {
    MOST_NAMED = 3
};

/* Nothing for a diagnosis BY_NOTHING. */
void put_pod_cause(const struct pod_report *report, const struct diagnosis *d, struct buffer *out);

/* Writes `lead` and what the webhook added to the pod, if it added anything. */
void put_webhook_additions(const struct pod_report *report, const struct dumped_pod *pod,
                           const char *lead, struct buffer *out);

/* As in "windows/amd64 10.0.20348". */
void put_node_platform(const struct pod_dump *dump, size_t node, struct buffer *out);

/* As in "shop/web". */
void put_qualified_name(const char *namespace, const char *name, struct buffer *out);

#endif
