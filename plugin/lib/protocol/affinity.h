/* Our exclusions within a pod's required node affinity. */
#ifndef LIB_PROTOCOL_AFFINITY_H
#define LIB_PROTOCOL_AFFINITY_H

#include "common/buffer.h"
#include "lib/protocol/tree.h"
#include "lib/rule/exclusions.h"

/* Writes the whole affinity, for a pod that has none. */
void affinity_write(struct buffer *out, struct exclusions exclusions);

/* A PodSpec with nothing but the affinity, which may be absent. Faults go to the source. */
json_t *spec_with_affinity(struct source *source, struct span affinity);

/* Whether there is a required term besides one that we made for `ours`. */
bool affinity_has_own_terms(const json_t *spec, struct exclusions ours);

/* Undoes affinity_add_exclusions(), with the term and the parents that it made. Returns false, and
 * changes nothing, unless the terms are as it would have left them: an apply may have put the
 * user's own in their place, and those may have a requirement just like ours. Allocates nothing. */
bool affinity_remove_exclusions(json_t *spec, struct exclusions exclusions);

/* These two return false if memory ran out. */
bool affinity_add_exclusions(json_t *spec, struct exclusions exclusions);

/* Puts each of `ours` that the spec lacks where `old_spec` has it. The API server lets a gated pod's
 * terms grow only at their ends, and another pod's not at all. */
bool affinity_restore_exclusions(json_t *spec, const json_t *old_spec, struct exclusions ours);

#endif
