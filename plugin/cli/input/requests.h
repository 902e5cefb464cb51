/* What a pod requests, summed as the scheduler sums it. */
#ifndef CLI_INPUT_REQUESTS_H
#define CLI_INPUT_REQUESTS_H

#include "cli/input/quantity.h"

struct requests {
    int64_t cpu_millis;
    int64_t memory_bytes;
};

/* A template gets the defaults that the API server would give its pods. `status` may be absent.
 * A wrong type or quantity is a fault in the source. */
struct requests pod_requests(struct source *source, struct span spec, struct span status);

static inline void requests_add(struct requests *sum, struct requests more)
{
    sum->cpu_millis = saturating_add(sum->cpu_millis, more.cpu_millis);
    sum->memory_bytes = saturating_add(sum->memory_bytes, more.memory_bytes);
}

#endif
