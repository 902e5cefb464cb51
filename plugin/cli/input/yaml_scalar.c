#include "cli/input/yaml_scalar.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    NUMBER_SIZE = 128
};

static ALWAYS_INLINE bool is_any(struct text scalar, const char *lower, const char *title,
                                 const char *upper)
{
    return text_is(scalar, lower) || text_is(scalar, title) || text_is(scalar, upper);
}

/* Every key comes through here. Written out, each comparison compiles to a few instructions. */
static const char *resolve_word(struct text scalar)
{
    if (scalar.len > strlen("false"))
        return NULL;
    if (scalar.len == 0 || text_is(scalar, "~") || is_any(scalar, "null", "Null", "NULL"))
        return "null";
    if (is_any(scalar, "true", "True", "TRUE") || is_any(scalar, "yes", "Yes", "YES") ||
        is_any(scalar, "on", "On", "ON") || is_any(scalar, "y", "Y", "Y"))
        return "true";
    if (is_any(scalar, "false", "False", "FALSE") || is_any(scalar, "no", "No", "NO") ||
        is_any(scalar, "off", "Off", "OFF") || is_any(scalar, "n", "N", "N"))
        return "false";
    return NULL;
}

/* As Go's strconv.ParseInt in base 0, or else ParseUint. */
static bool resolve_integer(const char *text, char number[NUMBER_SIZE])
{
    bool is_negative = text[0] == '-';
    const char *digits = text + (is_negative || text[0] == '+');
    int base = digits[0] == '0' ? 8 : 10;
    if (digits[0] == '0' && digits[1] && strchr("bBoOxX", digits[1])) {
        char letter = ascii_lower(digits[1]);
        base = letter == 'b' ? 2 : letter == 'o' ? 8 : 16;
        digits += 2;
    }
    if (!digits[0] || digits[strspn(digits, "0123456789abcdefABCDEF")])
        return false;

    char *end;
    errno = 0;
    unsigned long long magnitude = strtoull(digits, &end, base);
    if (*end || errno || (is_negative && magnitude > 1ULL << 63))
        return false;
    snprintf(number, NUMBER_SIZE, "%s%llu", is_negative && magnitude ? "-" : "", magnitude);
    return true;
}

/* JSON has no .inf or .nan, so those stay strings. */
static bool resolve_float(const char *text, char number[NUMBER_SIZE])
{
    if (text[strspn(text, "0123456789+-.eE")])
        return false;
    char *end;
    double value = strtod(text, &end);
    if (*end || end == text || !isfinite(value))
        return false;
    snprintf(number, NUMBER_SIZE, "%.15g", value);
    if (strtod(number, NULL) != value)
        snprintf(number, NUMBER_SIZE, "%.17g", value);
    return true;
}

static const char *resolve_number(struct text scalar, char number[NUMBER_SIZE])
{
    char first = scalar.data[0];
    if (scalar.len >= NUMBER_SIZE ||
        !(ascii_is_digit(first) || first == '+' || first == '-' || first == '.'))
        return NULL;
    char bare[NUMBER_SIZE];
    size_t len = 0;
    for (size_t i = 0; i < scalar.len; i++)
        if (scalar.data[i] != '_')
            bare[len++] = scalar.data[i];
    bare[len] = '\0';
    return resolve_integer(bare, number) || resolve_float(bare, number) ? number : NULL;
}

/* A count or a port, which is JSON as it stands. */
static bool is_small_decimal(struct text scalar)
{
    size_t digits = 0;
    while (digits < scalar.len && ascii_is_digit(scalar.data[digits]))
        digits++;
    return digits == scalar.len && digits > 0 && digits < 10 && scalar.data[0] != '0';
}

/* Most scalars are a word or two with nothing to escape, and are copied as they are checked. */
static void write_string(struct buffer *json, struct text text)
{
    if (!buffer_reserve(json, text.len + 2))
        return;
    char *out = json->data + json->len;
    for (size_t i = 0; i < text.len; i++) {
        char c = out[i + 1] = text.data[i];
        if ((unsigned char)c < ' ' || c == '"' || c == '\\') {
            buffer_put_quoted(json, text);
            return;
        }
    }
    out[0] = out[text.len + 1] = '"';
    json->len += text.len + 2;
}

void yaml_write_plain(struct buffer *json, struct text scalar, bool is_key)
{
    if (!is_key && is_small_decimal(scalar)) {
        buffer_append(json, scalar.data, scalar.len);
        return;
    }
    char number[NUMBER_SIZE];
    const char *resolved = resolve_word(scalar);
    if (!resolved)
        resolved = resolve_number(scalar, number);

    if (resolved && !is_key)
        buffer_puts(json, resolved);
    else
        write_string(json, resolved ? text_of(resolved) : scalar);
}
