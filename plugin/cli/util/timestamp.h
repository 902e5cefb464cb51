/* Times as Kubernetes objects write them. */
#ifndef CLI_UTIL_TIMESTAMP_H
#define CLI_UTIL_TIMESTAMP_H

#include <time.h>

#include "common/text.h"

/* An RFC 3339 time, or a date, which is its midnight in UTC. */
bool parse_time(struct text text, time_t *out);

#endif
