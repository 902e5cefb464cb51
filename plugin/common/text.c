#include "common/text.h"

/* How many bytes a loop takes with no branch, which the compiler turns into a few vectors. */
enum {
    RUN = 64
};

bool text_has_upper_case(struct text text)
{
    for (size_t i = 0; i < text.len; i++)
        if (ascii_lower(text.data[i]) != text.data[i])
            return true;
    return false;
}

bool text_equal_any_case(struct text a, struct text b)
{
    if (a.len != b.len)
        return false;
    for (size_t i = 0; i < a.len; i++)
        if (ascii_lower(a.data[i]) != ascii_lower(b.data[i]))
            return false;
    return true;
}

/* It stops at each byte that is like the word's at `anchor`. */
static bool starts_within(const char *places, size_t count, struct text word, size_t anchor)
{
    const char *end = places + anchor + count;
    for (const char *at = places + anchor; (at = memchr(at, word.data[anchor], (size_t)(end - at)));
         at++)
        if (memcmp(at - anchor, word.data, word.len) == 0)
            return true;
    return false;
}

/* memmem() takes a byte at a time. This goes from one capital to the next if the word has one, as
 * those are rare. Or else it rules out a run of places at once, by the word's first, middle and last
 * bytes. */
bool text_contains(struct text text, const char *word)
{
    const struct text wanted = text_of(word);
    if (text.len < wanted.len)
        return false;
    const size_t middle = wanted.len / 2, last = wanted.len - 1, places = text.len - last;
    for (size_t i = 0; i < wanted.len; i++)
        if (ascii_lower(word[i]) != word[i])
            return starts_within(text.data, places, wanted, i);

    size_t i = 0;
    for (; i + RUN <= places; i += RUN) {
        const char *run = text.data + i;
        unsigned char may_start = 0;
        for (size_t j = 0; j < RUN; j++)
            may_start |= (unsigned char)-((run[j] == word[0]) & (run[j + middle] == word[middle]) &
                                          (run[j + last] == word[last]));
        if (may_start && starts_within(run, RUN, wanted, 0))
            return true;
    }
    return starts_within(text.data + i, places - i, wanted, 0);
}

bool text_contains_any_case(struct text text, const char *word)
{
    struct text wanted = text_of(word);
    for (size_t i = 0; i + wanted.len <= text.len; i++)
        if (text_equal_any_case((struct text){ text.data + i, wanted.len }, wanted))
            return true;
    return false;
}

struct text text_clip(struct text text, size_t limit)
{
    if (text.len <= limit)
        return text;
    while (limit > 0 && utf8_is_continuation(text.data[limit]))
        limit--;
    return (struct text){ text.data, limit };
}

size_t text_count(struct text text, char byte)
{
    size_t count = 0, i = 0;
    for (; i + RUN <= text.len; i += RUN) {
        unsigned char in_run = 0;
        for (size_t j = 0; j < RUN; j++)
            in_run = (unsigned char)(in_run + (text.data[i + j] == byte));
        count += in_run;
    }
    for (; i < text.len; i++)
        count += text.data[i] == byte;
    return count;
}

/* strchr() would find a NUL in any string. */
static bool is_among(char byte, const char *bytes)
{
    return byte && strchr(bytes, byte);
}

struct text text_take_part(struct text *text, const char *ends)
{
    struct text part = { text->data, 0 };
    while (part.len < text->len && !is_among(text->data[part.len], ends))
        part.len++;
    const size_t passed = part.len + (part.len < text->len);
    if (passed > 0)
        *text = (struct text){ text->data + passed, text->len - passed };
    return part;
}

struct text text_take_digits(struct text *text)
{
    struct text digits = { text->data, 0 };
    for (; text->len > 0 && ascii_is_digit(text->data[0]); digits.len++)
        *text = (struct text){ text->data + 1, text->len - 1 };
    return digits;
}

struct text text_trim_start(struct text text, const char *bytes)
{
    while (text.len > 0 && is_among(text.data[0], bytes))
        text = (struct text){ text.data + 1, text.len - 1 };
    return text;
}

struct text text_trim_end(struct text text, const char *bytes)
{
    while (text.len > 0 && is_among(text.data[text.len - 1], bytes))
        text.len--;
    return text;
}
