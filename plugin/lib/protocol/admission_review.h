/* The AdmissionReview envelope, admission.k8s.io/v1. */
#ifndef LIB_PROTOCOL_ADMISSION_REVIEW_H
#define LIB_PROTOCOL_ADMISSION_REVIEW_H

#include "common/span.h"

struct admission_request {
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
void admission_request_read(struct admission_request *request, struct source *source);

struct admission_response {
    bool is_denied;
    struct text message; /* the denial, or else a warning; may be empty */
    struct text patch;   /* a JSON Patch; may be empty */
};

void admission_response_write(const struct admission_request *request,
                              struct admission_response response, struct buffer *out);

#endif
