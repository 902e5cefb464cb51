/* Our tolerations within a pod's list of them. */
#ifndef LIB_PROTOCOL_TOLERATIONS_H
#define LIB_PROTOCOL_TOLERATIONS_H

#include "common/buffer.h"
#include "common/span.h"
#include "lib/rule/exclusions.h"
#include "lib/rule/toleration.h"

struct stored_tolerations {
    architecture_set like_ours; /* those that it has a toleration for, written as we write it */
    architecture_set ours;      /* the part of that which the annotation records */
    architecture_set authors;   /* those whose taint its other tolerations tolerate */
    size_t places[ARCHITECTURE_COUNT]; /* of ours, in the list */
};

/* The list may be absent. Faults go to the source. */
struct stored_tolerations tolerations_read(struct source *source, struct span list,
                                           architecture_set recorded);

/* Writes ours for the first architecture of the set. */
void toleration_write(struct buffer *out, architecture_set architectures);

/* The annotation's value, "kubernetes.io/arch=V,V". Absent if there are none. */
static inline struct text tolerations_format(architecture_set tolerated,
                                             char out[EXCLUSIONS_TEXT_SIZE])
{
    return exclusions_format((struct exclusions){ { tolerated } }, out);
}

static inline architecture_set tolerations_parse(struct text record)
{
    return (architecture_set)exclusions_parse(record).values[EXCLUDED_ARCHITECTURES];
}

#endif
