/* A pod without what the library never reads, which is most of it and all that tells replicas apart. */
#ifndef CLI_INPUT_TRIMMED_POD_H
#define CLI_INPUT_TRIMMED_POD_H

#include "common/span.h"

/* Writes it as JSON, with spec.nodeName only if `is_bound`. A value of the wrong type is kept as it is. */
void put_trimmed_pod(struct buffer *out, struct source *source, struct span pod, bool is_bound);

#endif
