/* The pieces of work that are measured. */
#ifndef BENCH_SUITES_H
#define BENCH_SUITES_H

#include "measure.h"

/* osfilter_filter against memcpy, and against a loop that compares strings. */
void bench_filter(struct bench *bench, const char *name, struct text pod, struct text nodes,
                  const osfilter_options *options);

/* osfilter_nodes_parse against the general parsers. */
void bench_nodes_parse(struct bench *bench, const char *name, struct text nodes);

/* osfilter_pod_parse against json_loadb. */
void bench_pod_parse(struct bench *bench, const char *name, struct text pod);

/* The heap that a node set holds. */
void bench_memory(struct bench *bench, const char *name, struct text nodes);

/* The extender's messages against osfilter_nodes_parse or json_loadb of the same bytes. */
void bench_full_request(struct bench *bench, const char *name, struct text pod, struct text nodes);
void bench_admission(struct bench *bench, const char *name);

/* For the suites: these abandon the run on failure. */
osfilter_nodes *parse_nodes(const struct plugin *lib, struct text json);
osfilter_pod *parse_pod(const struct plugin *lib, struct text json,
                        const osfilter_options *options);
long count_windows_nodes(const struct plugin *lib, struct text json, size_t *count);

#endif
