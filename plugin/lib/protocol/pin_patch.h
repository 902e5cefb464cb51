/* Our additions as a pod or template stores them, and the JSON Patch that changes them. */
#ifndef LIB_PROTOCOL_PIN_PATCH_H
#define LIB_PROTOCOL_PIN_PATCH_H

#include "lib/json/pod_spans.h"
#include "lib/rule/assess.h"

/* The OS selector, whoever wrote it, and our three annotations. Each may be absent. */
struct stored_pin {
    struct text selector;
    struct text added_os;
    struct text reason;
    struct text excluded;
};

struct stored_pin stored_pin_read(struct source *source, const struct pod_spans *pod);

/* None, unless the selector is still the one that we added. */
static inline struct os_pin our_os_pin(struct stored_pin stored)
{
    bool is_ours = text_equal(stored.selector, stored.added_os);
    return (struct os_pin){ is_ours ? system_named(stored.selector) : 0, stored.reason };
}

/* The same for the exclusions that the annotation records. */
struct exclusions our_exclusions(struct stored_pin stored, const struct pod_spans *pod);

struct pin_change {
    struct stored_pin found;
    struct stored_pin wanted;
    struct exclusions removed; /* from each term */
    struct exclusions added;
};

/* Writes the patch to an empty buffer, or nothing if it would change nothing. `root` is the JSON
 * Pointer of the pod within the object. Faults go to the source. */
void pin_patch_write(struct source *source, const struct pod_spans *pod, const char *root,
                     const struct pin_change *change, struct buffer *out);

#endif
