#include "lib/protocol/room.h"

#include "common/bounds.h"
#include "lib/protocol/tree.h"

enum {
    API_SERVERS_ANNOTATION_BYTES = 256 << 10,
    /* Each of these three is more than we ever add, apart from what goes into the terms. */
    RECORD_BYTES = 2 * EXCLUSIONS_TEXT_SIZE,
    FIXED_VALUES = 100,
    FIXED_BYTES = 64 << 10, /* and than the rest of a review */
    BYTES_PER_VALUE = 32,
    /* One with fewer bytes has too few terms and values to come near a limit. */
    SMALL_OBJECT = MAX_TREE_VALUES / 2,
};

/* As the API server counts them, without ours. */
static size_t annotation_bytes(struct source *source, struct span annotations)
{
    size_t bytes = 0;
    struct scanner s;
    struct text key;
    for (span_members(&s, source, annotations); scan_member(&s, &key);) {
        const size_t size = key.len + scan_string(&s).len;
        bytes += text_starts_with(key, "osfilter/") && size < RECORD_BYTES ? 0 : size;
    }
    return bytes;
}

static size_t count_terms(struct source *source, struct span affinity)
{
    const struct span required =
        span_member(source, span_member(source, affinity, "nodeAffinity"), REQUIRED_AFFINITY);
    size_t count = 0;
    struct scanner s;
    struct span term;
    for (span_elements(&s, source, span_member(source, required, "nodeSelectorTerms"));
         span_next_element(&s, &term);)
        count++;
    return count;
}

/* A requirement is an object, its key, operator and list, and what that holds. */
static size_t values_per_term(struct additions additions)
{
    const struct exclusions exclusions = exclusions_in_terms(additions);
    size_t values = 0;
    for (size_t kind = 0; kind < EXCLUSION_KINDS; kind++)
        if (exclusions.values[kind])
            values += 4 + (size_t)__builtin_popcount(exclusions.values[kind]);
    return values;
}

bool has_room_for(struct source *source, const struct room_inquiry *inquiry,
                  struct additions wanted)
{
    if (inquiry->object.len < SMALL_OBJECT)
        return true;
    const struct pod_spans *pod = inquiry->pod;
    if (pod->metadata.annotations.len + RECORD_BYTES > API_SERVERS_ANNOTATION_BYTES) {
        const size_t bytes = annotation_bytes(source, pod->metadata.annotations);
        /* Past the limit already, it is refused whatever we write. */
        if (bytes + RECORD_BYTES > API_SERVERS_ANNOTATION_BYTES)
            return bytes > API_SERVERS_ANNOTATION_BYTES;
    }

    /* A term may need a list for them too. A gated pod keeps its earlier ones beside the new. */
    const bool grows = values_per_term(wanted) > 0 && !exclude_alike(wanted, inquiry->ours);
    const size_t more_values =
        grows ? count_terms(source, pod->spec.affinity) * (values_per_term(wanted) + 1) : 0;
    /* The review of an update has the object twice. */
    if (2 * (inquiry->object.len + more_values * BYTES_PER_VALUE + FIXED_BYTES) > MAX_WEBHOOK_BODY)
        return false;
    const struct span read_as_tree = inquiry->template.data ? inquiry->template
                                     : grows                ? pod->spec.affinity
                                                            : (struct span){ 0 };
    return tree_size(source, read_as_tree) + more_values + FIXED_VALUES <= MAX_TREE_VALUES;
}
