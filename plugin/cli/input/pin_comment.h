/* The comment that ends an architecture line which --fix wrote. libyaml drops comments, so the reader
 * notes the lines that have this one. */
#ifndef CLI_INPUT_PIN_COMMENT_H
#define CLI_INPUT_PIN_COMMENT_H

#include "cli/input/document.h"

/* Users' manifests store it. */
#define PIN_COMMENT "# osfilter: from its images"

/* The first place where its words stand, or NULL. */
const char *find_pin_comment(struct text text);

/* Whether that comment, between these two parts of a file, marks the architecture on its line. One
 * that the user has added words to does not. */
bool marks_a_pin(struct text before, struct text after);

/* The value of kubernetes.io/arch in a nodeSelector of the document, if its line is marked. Or else
 * absent. */
struct text marked_pin_in(struct document *document, struct source *source, struct span selector);

#endif
