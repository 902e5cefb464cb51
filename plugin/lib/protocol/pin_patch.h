/* Our additions as a pod or template stores them, and the JSON Patch that changes them. */
#ifndef LIB_PROTOCOL_PIN_PATCH_H
#define LIB_PROTOCOL_PIN_PATCH_H

#include "lib/json/pod_spans.h"
#include "lib/protocol/tolerations.h"
#include "lib/rule/pin_policy.h"

/* The OS and architecture selectors, whoever wrote them, and our annotations. Each may be absent. */
struct stored_pin {
    struct text selector;
    struct text added_os;
    struct text reason;
    struct text excluded;
    struct text arch_selector;
    struct text added_arch; /* with it, that selector stands for `excluded`, and no term has ours */
    struct text tolerated;
};

struct stored_pin stored_pin_read(struct source *source, const struct pod_spans *pod);

/* None, unless the selector is still the one that we added. */
static inline struct os_pin our_os_pin(struct stored_pin stored)
{
    bool is_ours = text_equal(stored.selector, stored.added_os);
    return (struct os_pin){ is_ours ? system_named(stored.selector) : 0, stored.reason };
}

static inline bool has_our_arch_selector(struct stored_pin stored)
{
    return text_equal(stored.arch_selector, stored.added_arch) &&
           architecture_named(stored.added_arch) != UNKNOWN_ARCHITECTURE;
}

/* That pin, and the exclusions that the annotations name, whether or not those are still there. */
struct additions recorded_additions(struct stored_pin stored);

/* That pin, and the recorded exclusions if they are still there. Faults go to the source. */
struct additions our_additions(struct source *source, struct stored_pin stored,
                               const struct pod_spans *pod);

/* Whether its terms are as we would have left them for these, whoever wrote them. */
bool has_exclusions(struct source *source, const struct pod_spans *pod,
                    struct exclusions exclusions);

/* Whether the pod has a required term that we did not make for `ours`. */
bool has_own_terms(struct source *source, const struct pod_spans *pod, struct exclusions ours);

struct pin_change {
    struct stored_pin found;
    struct stored_pin wanted;
    struct exclusions removed; /* from each term */
    struct exclusions added;
    struct exclusions restored; /* where they are missing, to their places in `old_affinity` */
    struct span old_affinity;
    const struct stored_tolerations *tolerations;
    architecture_set tolerations_removed; /* a part of those that are ours */
    architecture_set tolerations_added;
};

/* Writes the patch to an empty buffer, or nothing if it would change nothing. `root` is the JSON
 * Pointer of the pod within the object. Faults go to the source. */
void pin_patch_write(struct source *source, const struct pod_spans *pod, const char *root,
                     const struct pin_change *change, struct buffer *out);

#endif
