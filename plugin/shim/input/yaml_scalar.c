#include "shim/input/yaml_scalar.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    NUMBER_SIZE = 128
};

static const char *resolve_word(struct text scalar)
{
    static const struct {
        const char *meaning;
        const char *spellings[12];
    } words[] = {
        { "null", { "", "~", "null", "Null", "NULL" } },
        { "true", { "y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON" } },
        { "false", { "n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF" } },
    };

    if (scalar.len > strlen("false") || (scalar.len > 0 && !strchr("~nNyYtTfFoO", scalar.data[0])))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        for (const char *const *spelling = words[i].spellings; *spelling; spelling++)
            if (text_is(scalar, *spelling))
                return words[i].meaning;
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
    if (scalar.len >= NUMBER_SIZE || !(ascii_is_digit(first) || strchr("+-.", first)))
        return NULL;
    char bare[NUMBER_SIZE];
    size_t len = 0;
    for (size_t i = 0; i < scalar.len; i++)
        if (scalar.data[i] != '_')
            bare[len++] = scalar.data[i];
    bare[len] = '\0';
    return resolve_integer(bare, number) || resolve_float(bare, number) ? number : NULL;
}

void yaml_write_plain(struct buffer *json, struct text scalar, bool is_key)
{
    char number[NUMBER_SIZE];
    const char *resolved = resolve_word(scalar);
    if (!resolved)
        resolved = resolve_number(scalar, number);

    if (resolved && !is_key)
        buffer_puts(json, resolved);
    else
        buffer_put_quoted(json, resolved ? text_of(resolved) : scalar);
}
