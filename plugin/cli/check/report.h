/* The findings and notes, in the order of their places. One that several overlays share comes once. */
#ifndef CLI_CHECK_REPORT_H
#define CLI_CHECK_REPORT_H

#include "cli/inventory/findings.h"

struct report_item {
    const struct finding *finding;
    const struct manifest_file *file;
    size_t line;
    const struct workload *workload; /* the first that has it; NULL for not-rendered */
    struct text subject;             /* printable, as in "Deployment shop/web" */
    struct text built_from;          /* printable; may be empty */
    struct text advice;              /* may be empty */
};

void visit_report(const struct inventory *inventory,
                  void (*visit)(const struct report_item *, void *), void *context);

/* Writes the subject, and what it is built from. */
void put_item_name(struct buffer *out, const struct report_item *item);

struct totals {
    size_t workloads;
    size_t errors;
    size_t warnings;
    size_t fixed;
    size_t unrendered; /* the things, where `errors` has their findings */
};

struct totals count_findings(const struct inventory *inventory);

#endif
