/* What else a JSON patch would change. kustomize applies one by decoding the whole object, so
 * numbers pass through a double, and the object's own annotations, which it otherwise takes as they
 * were typed, through the type that YAML gives them. */
#ifndef CLI_EDIT_PATCH_DAMAGE_H
#define CLI_EDIT_PATCH_DAMAGE_H

#include "cli/edit/edit.h"
#include "cli/edit/splice.h"

/* Gives an obstacle to each of the document's edits whose object would be changed in that way.
 * `places` and `cursor` are as for splice_yaml(), and the cursor is before the document. */
void refuse_damaging_patches(struct document *document, const struct buffer *places,
                             struct yaml_cursor cursor, struct selector_edit *edits,
                             const struct selector_edit *end);

#endif
