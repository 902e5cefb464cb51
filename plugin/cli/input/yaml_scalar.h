/* What a YAML scalar means to kubectl, which reads YAML 1.1 in the manner of go-yaml v2. */
#ifndef CLI_INPUT_YAML_SCALAR_H
#define CLI_INPUT_YAML_SCALAR_H

#include "common/buffer.h"

/* Writes an unquoted scalar as JSON: null, a boolean, a number or a string.
 * As a key it is written as a string, whichever of those it is. */
void yaml_write_plain(struct buffer *json, struct text scalar, bool is_key);

#endif
