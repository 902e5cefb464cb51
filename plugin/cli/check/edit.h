/* Adds OS selectors to YAML by inserting whole lines, so that every other byte stays. */
#ifndef CLI_CHECK_EDIT_H
#define CLI_CHECK_EDIT_H

#include "common/buffer.h"

struct selector_edit {
    size_t spec_line; /* of a pod's spec, as document_line() gives it */
    const char *os;

    /* Set by add_pins(). */
    size_t after_line;
    size_t indent;      /* of the label */
    size_t key_indent;  /* of nodeSelector, if that is added too */
    size_t lines_added; /* 1 or 2 */
};

/* Writes `yaml` with all the pins, which are in the order of their lines, and returns NULL.
 * The result has been read back, and means what `yaml` does but for the pins.
 * Or else returns, as static words, why that cannot be done. */
const char *add_pins(struct text yaml, struct selector_edit *pins, size_t count,
                     struct buffer *out);

#endif
