/* Changes selectors in a file's text. Every edited YAML document is read back, and must mean what it did
 * but for the selectors. */
#ifndef CLI_EDIT_EDIT_H
#define CLI_EDIT_EDIT_H

#include "cli/edit/selector.h"

struct selector_edit {
    size_t document;    /* its number */
    size_t spec_offset; /* of the pod's spec, in that document's JSON */
    struct selector selector;

    /* Set by edit_selectors(). */
    const char *obstacle; /* why it was not made, or NULL. Static. */
    ptrdiff_t lines_added;
};

enum edit_mode {
    /* For a user's own files: no other byte changes, and an architecture gets its comment. */
    EDIT_IN_PLACE,
    /* For rendered ones: where that cannot be done, as through anchors, the document is written
     * anew. */
    EDIT_OR_REWRITE,
    /* The same, for edits that will be made as JSON patches: one that would change more than the
     * selector also gets an obstacle. The text is then of no use. */
    EDIT_AS_PATCH,
};

/* Appends the file, with those of the edits that can be made. They are in the file's order. */
void edit_selectors(struct text file, struct selector_edit *edits, size_t count,
                    enum edit_mode mode, struct buffer *out);

/* Appends a pod's JSON, with the change. Returns whether it then has a nodeSelector. */
bool put_mended_pod(struct text pod, struct selector selector, struct buffer *out);

#endif
