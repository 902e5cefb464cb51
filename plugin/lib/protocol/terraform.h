/* The Kubernetes provider of Terraform and OpenTofu reads an object back, and replaces it or fails if
 * it differs from what was sent. */
#ifndef LIB_PROTOCOL_TERRAFORM_H
#define LIB_PROTOCOL_TERRAFORM_H

#include "common/span.h"

enum terraform_resource {
    NOT_TERRAFORMS,
    TYPED_RESOURCE, /* such as kubernetes_pod_v1 */
    MANIFEST_RESOURCE,
};

/* For a Pod's or a DaemonSet's managedFields, which tell its owner whoever makes the request. */
enum terraform_resource terraform_resource_of(struct source *source, struct span managed_fields);

#endif
