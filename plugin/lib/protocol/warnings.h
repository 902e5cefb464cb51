/* What admission tells the user. Each call adds a clause, if it has one, to the reply's message. */
#ifndef LIB_PROTOCOL_WARNINGS_H
#define LIB_PROTOCOL_WARNINGS_H

#include "lib/protocol/pin_patch.h"
#include "lib/protocol/reply.h"
#include "lib/rule/pin_policy.h"

void warn_of_os_conflict(struct exchange *exchange, const osfilter_pod *pod,
                         const struct assessment *assessment);
void warn_of_no_platform(struct exchange *exchange, const osfilter_pod *pod);
void warn_of_stranding(struct exchange *exchange);
void warn_of_image_conflict(struct exchange *exchange, const osfilter_pod *pod,
                            const struct assessment *assessment);

/* Tells where the pod may still fail with `additions`: what they cannot say, and what is doubted. */
void warn_of_platforms_left(struct exchange *exchange, const osfilter_pod *pod,
                            const struct assessment *assessment, struct additions additions);

/* And of the first that may be out of date. */
void warn_of_unread_images(struct exchange *exchange, const osfilter_pod *pod);

/* Names the label that stops a guess: in a dry run, or where an earlier guess is `kept`. */
void warn_of_other_label(struct exchange *exchange, const osfilter_pod *pod, struct os_pin kept);

void warn_of_change(struct exchange *exchange, const struct pin_change *change);

#endif
