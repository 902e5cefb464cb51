/* The lines that a report tells the user to add to a pod's spec. */
#ifndef CLI_EDIT_SELECTOR_LINES_H
#define CLI_EDIT_SELECTOR_LINES_H

#include "cli/edit/selector.h"
#include "common/span.h"

/* What the spec has already, which decides where the lines go. */
struct spec_shape {
    bool has_selector;
    unsigned char affinity_depth; /* how many levels it has of affinity, down to a required term */
};

/* From the values of the spec's nodeSelector and affinity, which may be absent. */
struct spec_shape spec_shape_of(struct source *source, struct span selector, struct span affinity);

struct selector_lines {
    struct text pod_path; /* as in "spec.template."; empty for a Pod */
    struct spec_shape shape;
    const osfilter_remedy *remedy; /* NULL for none */
};

/* Writes indented, printable lines, or nothing if the spec lacks nothing. */
void put_selector_lines(struct buffer *out, struct selector_lines lines, bool has_colour);

/* The same as clauses, each after "; ". */
void put_selector_words(struct buffer *out, struct selector_lines lines);

#endif
