/* The pin: the kubernetes.io/os selector that we add to a pod or template, and the two annotations
 * that record it. Users' clusters store these, so their names and values never change. */
#ifndef LIB_PROTOCOL_PIN_PATCH_H
#define LIB_PROTOCOL_PIN_PATCH_H

#include "lib/json/pod_spans.h"

#define ADDED_OS_ANNOTATION "osfilter/added-os"
#define REASON_ANNOTATION "osfilter/reason"

/* Each part may be absent. */
struct pin {
    struct text selector;
    struct text added_os;
    struct text reason;
};

struct pin pin_read(struct source *source, const struct pod_fields *pod);

/* Whether the selector is still the one that we added. */
static inline bool pin_is_ours(struct pin pin)
{
    return pin.selector.data && pin.added_os.data && text_equal(pin.selector, pin.added_os);
}

/* Writes the JSON Patch from `found` to `wanted`, or nothing if they are the same.
 * `root` is the JSON Pointer of the pod within the object. */
void pin_write_patch(const struct pod_fields *pod, const char *root, struct pin found,
                     struct pin wanted, struct buffer *out);

#endif
