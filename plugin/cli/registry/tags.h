/* A repository's list of tags. */
#ifndef CLI_REGISTRY_TAGS_H
#define CLI_REGISTRY_TAGS_H

#include "cli/registry/reference.h"

/* Raises the tag to the highest of its form on the page. False if that is no list of tags. */
bool tags_raise(struct text page, struct reference *highest);

/* Writes what follows "tags/" for the next page, if the Link header has one. Only its query is taken,
 * so that it cannot lead to another host or repository. */
void tags_put_next_page(struct text link, struct buffer *out);

#endif
