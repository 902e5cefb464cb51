/* The AdmissionReview envelope, admission.k8s.io/v1. */
#ifndef LIB_PROTOCOL_ADMISSION_REVIEW_H
#define LIB_PROTOCOL_ADMISSION_REVIEW_H

#include "common/span.h"

struct review {
    struct span uid;
    struct text group;
    struct text kind;
    struct text sub_resource;
    struct text operation;
    struct span namespace;
    struct span object;
    struct span old_object;
    struct span options;
};

/* Fails if the source is no review. */
void review_read(struct review *review, struct source *source);

struct response {
    bool is_denied;
    struct text message; /* the denial, or else a warning; may be empty */
    struct text patch;   /* a JSON Patch; may be empty */
};

void review_write_response(const struct review *review, struct response response,
                           struct buffer *out);

#endif
