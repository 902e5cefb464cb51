/* Writes a document's JSON as block-style YAML that kubectl reads as the same object. */
#ifndef CLI_EDIT_BLOCK_YAML_H
#define CLI_EDIT_BLOCK_YAML_H

#include "common/buffer.h"

/* Of a repeated key, as a merge key leaves, only the last is written. */
void put_block_yaml(struct buffer *out, struct text json, const char *line_end);

#endif
