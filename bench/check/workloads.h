/* The benchmark's manifests. */
#ifndef BENCH_CHECK_WORKLOADS_H
#define BENCH_CHECK_WORKLOADS_H

#include <stdio.h>

/* Writes that many Deployments as YAML documents. Returns how many have an error, given
 * --default-os linux. */
size_t write_workloads(FILE *out, size_t count);

#endif
