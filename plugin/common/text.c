#include "common/text.h"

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

/* Counters of one byte let the compiler take a whole vector at a time. */
size_t text_count(struct text text, char byte)
{
    enum {
        RUN = 128
    };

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

struct text text_take_part(struct text *text, const char *ends)
{
    struct text part = { text->data, 0 };
    while (part.len < text->len && !(text->data[part.len] && strchr(ends, text->data[part.len])))
        part.len++;
    const size_t passed = part.len + (part.len < text->len);
    if (passed > 0)
        *text = (struct text){ text->data + passed, text->len - passed };
    return part;
}
