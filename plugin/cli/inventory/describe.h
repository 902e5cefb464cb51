/* The words for a workload, and for what a whole run left aside. */
#ifndef CLI_INVENTORY_DESCRIBE_H
#define CLI_INVENTORY_DESCRIBE_H

#include "cli/inventory/inventory.h"

/* Where in a custom resource the template stands, if not at spec.template. Or else empty. */
struct text embedded_path(const struct inventory *inventory, const struct workload *workload);

/* Writes "Kind namespace/name", with that path and its chart's template, as printable text. */
void put_workload_name(struct buffer *out, const struct inventory *inventory,
                       const struct workload *workload);

/* Writes one of `count` names, as printable text and with what joins it to those before. Past the
 * first few, it writes only how many are left. */
void put_listed_name(struct buffer *out, struct text name, size_t index, size_t count);

/* Gives `tell` a sentence on the kustomizations that were built, and one on the charts. */
void tell_what_was_built(const struct inventory *inventory, void (*tell)(const char *, void *),
                         void *context);

/* Those, and one for each thing that the run assumed, or did not look at. */
void tell_cautions(const struct inventory *inventory, void (*tell)(const char *, void *),
                   void *context);

/* The same on standard error. */
void inform_of_cautions(const struct inventory *inventory);

/* A `tell` that takes no context. */
void tell_on_stderr(const char *sentence, void *unused);

#endif
