/* A file may be saved as UTF-16, as by Windows PowerShell. It is read and edited as UTF-8. */
#ifndef CLI_INPUT_ENCODING_H
#define CLI_INPUT_ENCODING_H

#include "common/buffer.h"

#define UTF8 "UTF-8"
#define UTF8_BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* The name that iconv has for what the byte-order mark says. UTF8 if there is none. */
const char *encoding_of(struct text bytes);

/* Appends the bytes in another encoding, a byte-order mark among them. Sets `failed` if it cannot. */
void put_recoded(struct buffer *out, struct text bytes, const char *from, const char *to);

/* Appends the bytes as UTF-8 with no byte-order mark. Sets `failed` if it cannot. */
void put_decoded(struct buffer *out, struct text bytes);

#endif
