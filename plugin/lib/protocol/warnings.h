/* What admission tells the user. Each call adds a clause, if it has one, to the reply's message. */
#ifndef LIB_PROTOCOL_WARNINGS_H
#define LIB_PROTOCOL_WARNINGS_H

#include "lib/protocol/pin_patch.h"
#include "lib/protocol/reply.h"
#include "lib/protocol/terraform.h"
#include "lib/rule/pin_policy.h"

/* Tells what is still wrong once the pod is kept to the platforms `left`. */
void warn_of_findings(struct exchange *exchange, const osfilter_pod *pod,
                      const struct assessment *assessment, osfilter_platform_set left);

/* For a DaemonSet's template that ends with these. */
void warn_of_lost_nodes(struct exchange *exchange, const osfilter_pod *pod,
                        const struct assessment *assessment, struct additions additions);

/* Says what its author should add, since we cannot: for Terraform, or else for the object's size. */
void warn_of_unwritten(struct exchange *exchange, struct additions wanted,
                       enum terraform_resource resource);

void warn_of_stranding(struct exchange *exchange);

/* And of the first that may be out of date. `withheld` are the tolerations that the pod does not get. */
void warn_of_unread_images(struct exchange *exchange, const osfilter_pod *pod,
                           architecture_set withheld);

/* Names the label that stops a guess: in a dry run, or where an earlier guess is `kept`. */
void warn_of_other_label(struct exchange *exchange, const osfilter_pod *pod, struct os_pin kept);

void warn_of_change(struct exchange *exchange, const struct pin_change *change);

#endif
