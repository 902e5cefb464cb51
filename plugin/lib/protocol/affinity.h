/* Our exclusions within a pod's required node affinity. */
#ifndef LIB_PROTOCOL_AFFINITY_H
#define LIB_PROTOCOL_AFFINITY_H

#include <jansson.h>

#include "common/buffer.h"
#include "lib/rule/exclusions.h"

/* Writes the whole affinity, for a pod that has none. */
void affinity_write(struct buffer *out, struct exclusions exclusions);

/* Undoes affinity_add_exclusions(), with the term and the parents that it made. Returns false, and
 * changes nothing, unless the terms are as it would have left them: an apply may have put the
 * user's own in their place, and those may have a requirement just like ours. */
bool affinity_remove_exclusions(json_t *spec, struct exclusions exclusions);

/* False if memory ran out. */
bool affinity_add_exclusions(json_t *spec, struct exclusions exclusions);

/* Removes the member if it is an empty object or list. */
void remove_if_empty(json_t *object, const char *key);

#endif
