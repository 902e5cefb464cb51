/* Borrowed strings with a length. */
#ifndef COMMON_TEXT_H
#define COMMON_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#include "common/compiler.h"
#include "osfilter.h"

/* NULL `data` means absent, which is not the same as empty. */
struct text {
    const char *data;
    size_t len;
};

/* The two arguments that "%.*s" takes. */
#define TEXT_ARGS(text) (int)(text).len, (text).data ? (text).data : ""

static ALWAYS_INLINE struct text text_of(const char *string)
{
    return (struct text){ string, strlen(string) };
}

/* Never absent: in the ABI, NULL is an empty string. */
static inline struct text text_from(osfilter_text text)
{
    return (struct text){ text.data ? text.data : "", text.len };
}

static inline osfilter_text text_to_abi(struct text text)
{
    return (osfilter_text){ text.data, text.len };
}

/* Absent equals empty here. */
static ALWAYS_INLINE bool text_equal(struct text a, struct text b)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): an absent text has no length */
    return a.len == b.len && (a.len == 0 || memcmp(a.data, b.data, b.len) == 0);
}

static ALWAYS_INLINE bool text_is(struct text text, const char *string)
{
    return text_equal(text, text_of(string));
}

static inline bool text_starts_with(struct text text, const char *prefix)
{
    size_t len = strlen(prefix);
    return text.len >= len && text_is((struct text){ text.data, len }, prefix);
}

/* These ignore the host's locale, as <ctype.h> does not. */

static inline bool ascii_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline char ascii_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static inline bool ascii_is_alnum(char c)
{
    return ascii_is_digit(c) || (ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z');
}

static inline bool utf8_is_continuation(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

bool text_has_upper_case(struct text text);
bool text_equal_any_case(struct text a, struct text b);
bool text_contains(struct text text, const char *word); /* which is not empty */
bool text_contains_any_case(struct text text, const char *word);

size_t text_count(struct text text, char byte);

/* Takes the text up to any of `ends` off the front, and passes that one too. */
struct text text_take_part(struct text *text, const char *ends);

/* Takes the digits off the front. There may be none. */
struct text text_take_digits(struct text *text);

#define WHITE_SPACE " \t\r\n"

/* The text without any of `bytes` at its start, or at its end. */
struct text text_trim_start(struct text text, const char *bytes);
struct text text_trim_end(struct text text, const char *bytes);

/* At most `limit` bytes from the start, with no character cut in two. */
struct text text_clip(struct text text, size_t limit);

#endif
