#include "cli/input/encoding.h"

#include <iconv.h>
#include <stdint.h>

const char *encoding_of(struct text bytes)
{
    return text_starts_with(bytes, "\xFF\xFE")   ? "UTF-16LE"
           : text_starts_with(bytes, "\xFE\xFF") ? "UTF-16BE"
                                                 : UTF8;
}

void put_recoded(struct buffer *out, struct text bytes, const char *from, const char *to)
{
    if (strcmp(from, to) == 0) {
        buffer_append(out, bytes.data, bytes.len);
        return;
    }
    size_t room = 2 * bytes.len + 1;
    iconv_t converter = buffer_reserve(out, room) ? iconv_open(to, from) : (iconv_t)-1;
    if (converter == (iconv_t)-1) {
        out->failed = true;
        return;
    }
    char *in = (char *)bytes.data, *end = out->data + out->len;
    out->failed |= iconv(converter, &in, &bytes.len, &end, &room) == (size_t)-1;
    out->len = (size_t)(end - out->data);
    iconv_close(converter);
}

void put_decoded(struct buffer *out, struct text bytes)
{
    const char *encoding = encoding_of(bytes);
    const size_t mark_len = strcmp(encoding, UTF8) != 0 ? sizeof(uint16_t)
                            : text_starts_with(bytes, UTF8_BYTE_ORDER_MARK)
                                ? strlen(UTF8_BYTE_ORDER_MARK)
                                : 0;
    put_recoded(out, (struct text){ bytes.data + mark_len, bytes.len - mark_len }, encoding, UTF8);
}
