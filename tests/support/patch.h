#ifndef SUPPORT_PATCH_H
#define SUPPORT_PATCH_H

#include <jansson.h>
#include <stdbool.h>

/* Does to request.object of `review` what the API server would on the AdmissionReview `answer`,
 * and requires that the patch applies. Returns whether there was one. */
bool apply_answer(json_t *review, const json_t *answer);

#endif
