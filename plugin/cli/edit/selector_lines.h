/* The lines that a report tells the user to add to a pod's spec. */
#ifndef CLI_EDIT_SELECTOR_LINES_H
#define CLI_EDIT_SELECTOR_LINES_H

#include "common/buffer.h"

/* Stands for the OS where only the user can know it. */
#define OS_TO_CHOOSE "<linux or windows>"

struct selector_lines {
    struct text pod_path; /* as in "spec.template."; empty for a Pod */
    bool has_selector;    /* already, so that one line is enough */
    const char *os;
};

void put_selector_lines(struct buffer *out, struct selector_lines lines, bool has_colour);

#endif
