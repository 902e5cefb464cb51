/* What came of reading an image: its platforms, or why it has none. */
#ifndef CLI_REGISTRY_ANSWER_H
#define CLI_REGISTRY_ANSWER_H

#include "cli/registry/reference.h"
#include "cli/util/loader.h"

enum image_outcome {
    IMAGE_READ,
    IMAGE_BAD_NAME,
    IMAGE_NOT_FOUND,
    IMAGE_DENIED,
    IMAGE_PRIVATE_ADDRESS,
    IMAGE_NO_LOGIN, /* a credential helper failed */
    IMAGE_RATE_LIMITED,
    IMAGE_UNREACHABLE,
    IMAGE_BAD_RESPONSE,
    IMAGE_LATE, /* this and the next are the webhook's own */
    IMAGE_OVER_LIMIT,

    /* From here on, the image itself may well be as it was. */
    IMAGE_FIRST_TEMPORARY = IMAGE_NO_LOGIN,
};

/* Starts zeroed. Free `text`. */
struct image_answer {
    enum image_outcome outcome;
    /* The image as manifest.h has it, or else the cause, which quotes no token or login, and in the
     * webhook nothing of a body. */
    struct buffer text;
    const char *caveat; /* why the platforms may be out of date; borrowed, and may be NULL */
    struct digest digest;
    struct digest index_digest; /* as osfilter_image_fields has it; only a batch sets it */
    long status;                /* of the response, if that is the failure */
    double retry_after;         /* seconds, if the registry asked for a pause */
    bool has_host_timed_out;    /* and answered no other look-up meanwhile */
};

/* Replaces the answer with a failure. Returns false. */
PRINTF_LIKE(3, 4)
bool image_answer_fail(struct image_answer *answer, enum image_outcome outcome, const char *format,
                       ...);

void image_answer_copy(struct image_answer *to, const struct image_answer *from);

/* Puts it in the set, as an image or as a failure. False if the library refuses even that. */
bool image_answer_put(struct image_answer *answer, struct text name, const struct plugin *lib,
                      osfilter_images *set);

/* reference_parse(), with a failure put in the answer. */
bool image_name_parse(struct text name, struct reference *out, struct image_answer *answer);

#endif
