/* A pod without what the library never reads, which is most of it and all that tells replicas apart. */
#ifndef CLI_INPUT_TRIMMED_POD_H
#define CLI_INPUT_TRIMMED_POD_H

#include "common/span.h"

/* Writes it as JSON. Unless `is_bound`, that lacks its node: spec.nodeName, and the name that a
 * DaemonSet's controller puts in its affinity. A value of the wrong type is kept as it is. */
void put_trimmed_pod(struct buffer *out, struct source *source, struct span pod, bool is_bound);

#endif
