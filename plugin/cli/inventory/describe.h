/* The words for a workload, and for the library's findings. */
#ifndef CLI_INVENTORY_DESCRIBE_H
#define CLI_INVENTORY_DESCRIBE_H

#include "cli/inventory/inventory.h"

/* Where in a custom resource the template stands, if not at spec.template. Or else empty. */
struct text embedded_path(const struct inventory *inventory, const struct workload *workload);

/* Writes "Kind namespace/name", with that path and its chart's template, as printable text. */
void put_workload_name(struct buffer *out, const struct inventory *inventory,
                       const struct workload *workload);

/* A sentence for a run that has several platforms and did not judge the images that will run; or NULL. */
const char *caution_about_images(const struct inventory *inventory);

/* `rule` is the placement's `os_rule`, `image_rule` or `doubt_rule`. */
void describe_finding(const struct inventory *inventory, const struct workload *workload,
                      enum rule rule, struct buffer *out);

#endif
