/* A diagnosis in words. What these write holds users' text, and is not yet printable. */
#ifndef CLI_PODS_MESSAGE_H
#define CLI_PODS_MESSAGE_H

#include "cli/pods/diagnosis.h"

/* A list of pods or nodes names this many, and counts the rest. */
enum {
    MOST_NAMED = 3
};

/* The cause, and then what the cluster says. Nothing for a pod with no trouble of any kind. */
void put_pod_message(const struct pod_report *report, const struct diagnosis *d,
                     struct buffer *out);

/* The cause alone. */
void put_pod_cause(const struct pod_report *report, const struct diagnosis *d, struct buffer *out);

/* Steps through the findings beside the one that is the cause. Start with an index of 0. */
const osfilter_finding *next_other_finding(const struct pod_report *report,
                                           const struct diagnosis *d, size_t *index);

/* As in "windows/amd64 10.0.20348". */
void put_node_platform(const struct pod_dump *dump, size_t node, struct buffer *out);

/* As in "shop/web". */
void put_qualified_name(const char *namespace, const char *name, struct buffer *out);

/* The line of a log that the diagnosis rests on, and whose it is. May write nothing. */
void put_log_quote(const struct diagnosis *d, struct buffer *out);

/* For a pod that is in trouble, but neither misplaced nor unplaceable. */
void put_no_evidence(const struct pod_report *report, const struct diagnosis *d,
                     struct buffer *out);

/* Whether that is to be said beside the cause, which is about something else. */
bool is_trouble_apart(const struct pod_report *report, const struct diagnosis *d);

/* The command that would explain a pod of which something is unseen. */
void put_explaining_command(const struct diagnosis *d, struct buffer *out);

#endif
