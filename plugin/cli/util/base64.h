/* These append to `out`. */
#ifndef CLI_UTIL_BASE64_H
#define CLI_UTIL_BASE64_H

#include "common/buffer.h"

void base64_encode(struct text bytes, struct buffer *out);

/* Padding is optional, and line breaks are passed over. */
bool base64_decode(struct text base64, struct buffer *out);

#endif
