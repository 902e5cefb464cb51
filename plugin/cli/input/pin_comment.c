#include "cli/input/pin_comment.h"

#include <stdlib.h>

#include "cli/input/objects.h"
#include "common/labels.h"

const char *find_pin_comment(struct text text)
{
    const char *end = text.data + text.len;
    for (const char *at = text.data; (at = memchr(at, '#', (size_t)(end - at))); at++)
        if (text_starts_with((struct text){ at, (size_t)(end - at) }, PIN_COMMENT))
            return at;
    return NULL;
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static bool ends_line(char c)
{
    return c == '\n' || c == '\r';
}

static struct text last_line_of(struct text text)
{
    size_t start = text.len;
    while (start > 0 && !ends_line(text.data[start - 1]))
        start--;
    return (struct text){ text.data + start, text.len - start };
}

bool marks_a_pin(struct text before, struct text after)
{
    after = text_trim_start(after, " \t");
    const struct text line = last_line_of(before);
    const char *end = line.data + line.len;
    const char *key = memmem(line.data, line.len, ARCH_LABEL, strlen(ARCH_LABEL));
    if (!key || !is_blank(end[-1]) || (after.len > 0 && !ends_line(after.data[0])))
        return false;
    /* In flow style the line was there before the pin, and may have had a comment. */
    const struct text rest = { key + 1, (size_t)(end - key) - 1 };
    return !text_contains(rest, ARCH_LABEL) &&
           (text_count(rest, '#') == 0 || memchr(line.data, '{', (size_t)(key - line.data)));
}

static int by_line(const void *one, const void *other)
{
    const size_t a = *(const size_t *)one, b = *(const size_t *)other;
    return (a > b) - (a < b);
}

struct text marked_pin_in(struct document *document, struct source *source, struct span selector)
{
    const struct buffer *lines = &document->marked_lines;
    const struct span value =
        lines->len > 0 ? member_if_object(source, selector, ARCH_LABEL) : (struct span){ 0 };
    if (!value.data || value.data[0] != '"')
        return (struct text){ 0 };
    const size_t line = document_line(document, value.data);
    return bsearch(&line, lines->data, BUFFER_COUNT(lines, size_t), sizeof line, by_line)
               ? span_string(source, value)
               : (struct text){ 0 };
}
