#include "cli/util/base64.h"

#include <gnutls/gnutls.h>

#include "cli/util/memory.h"

static bool convert(int (*code)(const gnutls_datum_t *, gnutls_datum_t *), struct text text,
                    struct buffer *out)
{
    const gnutls_datum_t input = { (unsigned char *)text.data, (unsigned)text.len };
    gnutls_datum_t output = { 0 };
    const int result = code(&input, &output);
    if (result == GNUTLS_E_MEMORY_ERROR)
        memory_note(OSFILTER_ERROR_MEMORY);
    if (result != GNUTLS_E_SUCCESS)
        return false;
    buffer_append(out, output.data, output.size);
    gnutls_free(output.data);
    return true;
}

void base64_encode(struct text bytes, struct buffer *out)
{
    convert(gnutls_base64_encode2, bytes, out);
}

bool base64_decode(struct text base64, struct buffer *out)
{
    struct buffer padded = { 0 };
    for (size_t i = 0; i < base64.len; i++)
        if ((unsigned char)base64.data[i] > ' ')
            buffer_putc(&padded, base64.data[i]);
    buffer_append(&padded, "===", -padded.len % 4);
    bool is_valid = convert(gnutls_base64_decode2, buffer_text(&padded), out);
    buffer_free(&padded);
    return is_valid;
}
