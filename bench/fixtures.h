/* The benchmark's own inputs. */
#ifndef BENCH_FIXTURES_H
#define BENCH_FIXTURES_H

#include "common/span.h"

enum detail {
    BARE,      /* just what the rule reads */
    REALISTIC, /* about 6 KB a node, as a cloud cluster has them */
};

/* A List of `count` nodes on `platforms` platforms, of which every other one is Windows. */
void write_nodes(struct buffer *out, size_t count, size_t platforms, enum detail detail);
void write_node_name(struct buffer *out, size_t index);

/* Indents compact JSON as kubectl does. */
void write_indented(struct buffer *out, struct text json);

/* A request recorded from Kubernetes, or one member of it if `key` is not NULL. */
void write_recorded(struct buffer *out, const char *file, const char *key);

/* The recorded pod, which has spec.os windows, with more members of its spec given as JSON. */
void write_pod_with(struct buffer *out, const char *members);

#define OS_AFFINITY                                                                        \
    "\"affinity\":{\"nodeAffinity\":{\"requiredDuringSchedulingIgnoredDuringExecution\":{" \
    "\"nodeSelectorTerms\":[{\"matchExpressions\":["                                       \
    "{\"key\":\"kubernetes.io/os\",\"operator\":\"In\",\"values\":[\"windows\"]},"         \
    "{\"key\":\"kubernetes.io/arch\",\"operator\":\"In\",\"values\":[\"amd64\",\"arm64\"]}]}]}}}"

#endif
