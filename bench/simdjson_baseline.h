/* simdjson at its best: the input is padded beforehand, and the parsers' memory is reused. */
#ifndef BENCH_SIMDJSON_BASELINE_H
#define BENCH_SIMDJSON_BASELINE_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Whether it chose the implementation of that name for this processor. */
bool simdjson_takes_path(const char *name);

struct simdjson_job;

struct simdjson_job *simdjson_job_new(const char *list, size_t len);
void simdjson_job_free(struct simdjson_job *job);

/* Builds the tree, and reads nothing from it. */
void simdjson_run_dom(void *job);

/* Reads each node's name, platform labels and nodeInfo, and keeps none of it. */
void simdjson_run_on_demand(void *job);

/* How many Windows nodes each finds; -1 if it cannot parse the list. */
long simdjson_dom_windows_nodes(struct simdjson_job *job);
long simdjson_on_demand_windows_nodes(struct simdjson_job *job);

#ifdef __cplusplus
}
#endif

#endif
