/* The one growable buffer, for bytes and for arrays. A zeroed one is empty.
 * A failed allocation sets `failed` and drops that write, so a writer checks once, at the end. */
#ifndef COMMON_BUFFER_H
#define COMMON_BUFFER_H

#include <stdarg.h>

#include "common/text.h"

struct buffer {
    char *data;
    size_t len;
    size_t capacity;
    bool failed;
};

/* A buffer as an array of `type`. */
#define BUFFER_ITEMS(buffer, type) ((type *)(void *)(buffer)->data)
#define BUFFER_COUNT(buffer, type) ((buffer)->len / sizeof(type))

bool buffer_grow(struct buffer *buffer, size_t extra);

/* As buffer_reserve(), for many megabytes. malloc maps so large a block anew
 * each time, and faulting it in by small pages takes longer than parsing it. */
void buffer_reserve_huge(struct buffer *buffer, size_t size);

void buffer_free(struct buffer *buffer);

/* Makes room for `extra` more bytes. */
static inline bool buffer_reserve(struct buffer *buffer, size_t extra)
{
    return extra <= buffer->capacity - buffer->len || buffer_grow(buffer, extra);
}

static inline bool buffer_append(struct buffer *buffer, const void *data, size_t len)
{
    if (len == 0)
        return true;
    if (!buffer_reserve(buffer, len))
        return false;
    memcpy(buffer->data + buffer->len, data, len);
    buffer->len += len;
    return true;
}

static ALWAYS_INLINE void buffer_puts(struct buffer *buffer, const char *string)
{
    buffer_append(buffer, string, strlen(string));
}

static inline void buffer_putc(struct buffer *buffer, char c)
{
    buffer_append(buffer, &c, 1);
}

static inline struct text buffer_text(const struct buffer *buffer)
{
    return (struct text){ buffer->data ? buffer->data : "", buffer->len };
}

PRINTF_LIKE(2, 3) void buffer_printf(struct buffer *buffer, const char *format, ...);
PRINTF_LIKE(2, 0) void buffer_vprintf(struct buffer *buffer, const char *format, va_list args);

/* Writes UTF-8 as a JSON string, quotes included. */
void buffer_put_quoted(struct buffer *buffer, struct text text);

/* Writes a comma, unless an array or object was just opened. */
void buffer_put_separator(struct buffer *buffer);

/* The contents with a terminator that `len` does not count; "" after a failure. */
const char *buffer_string(struct buffer *buffer);

/* Forgets the first `len` bytes. */
void buffer_consume(struct buffer *buffer, size_t len);

#endif
