/* Takes a marked pin out of a pod's JSON, and out of the YAML that the JSON came from. These follow
 * the calls of splice.h that add the selector's new keys, if it has any. */
#ifndef CLI_EDIT_LIFT_H
#define CLI_EDIT_LIFT_H

#include "cli/edit/splice.h"

/* In JSON with no white space, as the YAML reader writes it. */
struct pin_site {
    struct span selector;
    struct span value;   /* absent if it has none, or it hides another, as from a merge key */
    bool takes_selector; /* which it would leave empty */
};

/* Empty for a selector that lifts no pin. */
struct pin_site find_pin_site(struct source *source, const char *spec, struct selector selector);

/* Copies JSON from *copied up to the pin, and passes over it. */
void lift_json(struct buffer *out, const char **copied, struct pin_site site,
               struct selector selector);

/* The same for its line, or its part of one. No comment goes but the pin's own. False if the pin is
 * not written there, or its form is not known. */
bool lift_yaml(struct buffer *out, struct yaml_cursor *cursor, const char *json,
               const struct buffer *places, struct pin_site site, struct selector selector,
               ptrdiff_t *lines_added);

#endif
