#include "common/unicode.h"

size_t utf8_read(const char *at, const char *end, uint32_t *code_point)
{
    static const uint32_t smallest[] = { [2] = 0x80, [3] = 0x800, [4] = 0x10000 };

    unsigned char lead = (unsigned char)*at;
    *code_point = lead;
    if (lead < 0x80)
        return 1;
    size_t len = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (lead < 0xC0 || lead > 0xF4 || (size_t)(end - at) < len)
        return 0;

    uint32_t code = lead & (0x7FU >> len);
    for (size_t i = 1; i < len; i++) {
        if (!utf8_is_continuation(at[i]))
            return 0;
        code = code << 6 | ((unsigned char)at[i] & 0x3FU);
    }
    *code_point = code;
    bool is_surrogate = code >> 11 == 0xD800 >> 11;
    return code < smallest[len] || code > 0x10FFFF || is_surrogate ? 0 : len;
}

static size_t utf8_write(uint32_t code, char *out)
{
    static const unsigned char lead[] = { [1] = 0x00, [2] = 0xC0, [3] = 0xE0, [4] = 0xF0 };

    size_t len = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (size_t i = len - 1; i > 0; i--, code >>= 6)
        out[i] = (char)(0x80 | (code & 0x3F));
    out[0] = (char)(lead[len] | code);
    return len;
}

enum {
    UNIT_LEN = sizeof "\\u0000" - 1,
    HIGH_SURROGATE = 0xD800 >> 10,
    LOW_SURROGATE = 0xDC00 >> 10,
};

static bool read_utf16_unit(const char *at, const char *end, uint32_t *unit)
{
    if (end - at < UNIT_LEN || at[0] != '\\' || at[1] != 'u')
        return false;
    *unit = 0;
    for (size_t i = 2; i < UNIT_LEN; i++) {
        char c = ascii_lower(at[i]);
        if (!ascii_is_digit(c) && (c < 'a' || c > 'f'))
            return false;
        *unit = *unit << 4 | (uint32_t)(ascii_is_digit(c) ? c - '0' : c - 'a' + 10);
    }
    return true;
}

size_t escape_read(const char *at, const char *end, uint32_t *code_point)
{
    static const unsigned char short_escapes[256] = {
        ['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
        ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t',
    };

    if (end - at < 2)
        return 0;
    *code_point = short_escapes[(unsigned char)at[1]];
    if (*code_point)
        return 2;

    if (!read_utf16_unit(at, end, code_point) || *code_point >> 10 == LOW_SURROGATE)
        return 0;
    if (*code_point >> 10 != HIGH_SURROGATE)
        return UNIT_LEN;

    uint32_t low;
    if (!read_utf16_unit(at + UNIT_LEN, end, &low) || low >> 10 != LOW_SURROGATE)
        return 0;
    *code_point = 0x10000 + ((*code_point & 0x3FF) << 10 | (low & 0x3FF));
    return UNIT_LEN + UNIT_LEN;
}

struct text escape_decode(struct text escaped, char *out)
{
    size_t len = 0;
    const char *end = escaped.data + escaped.len;
    for (const char *at = escaped.data; at < end;) {
        if (*at == '\\') {
            uint32_t code_point = 0;
            at += escape_read(at, end, &code_point);
            len += utf8_write(code_point, out + len);
        } else {
            out[len++] = *at++;
        }
    }
    return (struct text){ out, len };
}
