/* UTF-8, and JSON's escapes. */
#ifndef COMMON_UNICODE_H
#define COMMON_UNICODE_H

#include <stdint.h>

#include "common/text.h"

/* Reads the character at `at`. Returns its length, or 0 if it is not valid UTF-8. */
size_t utf8_read(const char *at, const char *end, uint32_t *code_point);

/* Reads the escape whose backslash is at `at`; a surrogate pair counts as one.
 * Returns its length, or 0 if it is not valid. */
size_t escape_read(const char *at, const char *end, uint32_t *code_point);

/* Decodes the inside of a valid JSON string. The result is never longer. */
struct text escape_decode(struct text escaped, char *out);

#endif
