/* Fills the rule's pod from a Pod in JSON. */
#ifndef LIB_JSON_POD_READER_H
#define LIB_JSON_POD_READER_H

#include "lib/json/pod_spans.h"
#include "lib/rule/pod_builder.h"

/* Gives a builder that has just been started everything, and finishes it. Faults go to the source,
 * which the pod borrows from. */
void pod_read(struct pod_builder *b, struct source *source, const struct pod_spans *spans);

/* Its key and value; and, if it `is_whole`, the rest. */
struct toleration toleration_read(struct source *source, struct span toleration, bool is_whole);

#endif
