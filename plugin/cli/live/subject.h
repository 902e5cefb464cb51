/* The pod or workload that `why` is asked about, and how to find the pods that bear on it. */
#ifndef CLI_LIVE_SUBJECT_H
#define CLI_LIVE_SUBJECT_H

#include "cli/live/kinds.h"

/* Starts zeroed. */
struct subject {
    json_t *object;
    const char *namespace;
    const char *name;
    bool is_pod;
    struct buffer full_name; /* NAMESPACE/Kind/NAME */

    /* From subject_find_owner(). */
    bool stands_alone;      /* it is a pod with no owner */
    json_t *owner;          /* NULL unless that has all that is needed of its pods' owners */
    struct buffer selector; /* of the owner's pods; empty if any in the namespace may be one */
};

/* `words` are NAME, NAMESPACE/NAME, KIND/NAME, KIND NAME or NAMESPACE/KIND/NAME.
 * These two complain on failure. */
bool subject_find(struct subject *subject, struct session *session, struct operands words);
bool subject_find_owner(struct subject *subject, struct session *session);
void subject_free(struct subject *subject);

#endif
