#include "cli/util/base64.h"

#include <gnutls/gnutls.h>

static bool convert(int (*code)(const gnutls_datum_t *, gnutls_datum_t *), struct text text,
                    struct buffer *out)
{
    const gnutls_datum_t input = { (unsigned char *)text.data, (unsigned)text.len };
    gnutls_datum_t output = { 0 };
    if (code(&input, &output) != GNUTLS_E_SUCCESS)
        return false;
    bool is_whole = buffer_append(out, output.data, output.size);
    gnutls_free(output.data);
    return is_whole;
}

void base64_encode(struct text bytes, struct buffer *out)
{
    out->failed |= !convert(gnutls_base64_encode2, bytes, out);
}

bool base64_decode(struct text base64, struct buffer *out)
{
    struct buffer padded = { 0 };
    for (size_t i = 0; i < base64.len; i++)
        if ((unsigned char)base64.data[i] > ' ')
            buffer_putc(&padded, base64.data[i]);
    buffer_append(&padded, "===", -padded.len % 4);
    bool is_valid = !padded.failed && convert(gnutls_base64_decode2, buffer_text(&padded), out);
    buffer_free(&padded);
    return is_valid;
}
