#include "common/buffer.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
    SMALLEST_CAPACITY = 128
};

bool buffer_grow(struct buffer *buffer, size_t extra)
{
    char *data = NULL;
    size_t capacity = buffer->capacity ? buffer->capacity * 2 : SMALLEST_CAPACITY;
    if (extra <= PTRDIFF_MAX - buffer->len) {
        if (capacity < buffer->len + extra)
            capacity = buffer->len + extra;
        data = realloc(buffer->data, capacity);
    }
    if (!data) {
        buffer->failed = true;
        return false;
    }
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

void buffer_reserve_huge(struct buffer *buffer, size_t size)
{
    const size_t huge_page = 2 << 20;
    if (buffer_reserve(buffer, size))
        madvise(buffer->data + -(uintptr_t)buffer->data % huge_page, size - huge_page,
                MADV_HUGEPAGE);
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){ 0 };
}

void buffer_vprintf(struct buffer *buffer, const char *format, va_list args)
{
    va_list again;
    va_copy(again, args);
    size_t len = (size_t)vsnprintf(NULL, 0, format, args);
    if (len == SIZE_MAX)
        buffer->failed = true;
    else if (buffer_reserve(buffer, len + 1))
        buffer->len += (size_t)vsnprintf(buffer->data + buffer->len, len + 1, format, again);
    va_end(again);
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    buffer_vprintf(buffer, format, args);
    va_end(args);
}

void buffer_put_quoted(struct buffer *buffer, struct text text)
{
    static const char hex[] = "0123456789abcdef";

    buffer_putc(buffer, '"');
    size_t written = 0;
    for (size_t i = 0; i < text.len; i++) {
        unsigned char c = (unsigned char)text.data[i];
        if (c >= ' ' && c != '"' && c != '\\')
            continue;
        buffer_append(buffer, text.data + written, i - written);
        written = i + 1;
        if (c < ' ')
            buffer_append(buffer, (char[]){ '\\', 'u', '0', '0', hex[c >> 4], hex[c & 15] }, 6);
        else
            buffer_append(buffer, (char[]){ '\\', (char)c }, 2);
    }
    if (written < text.len)
        buffer_append(buffer, text.data + written, text.len - written);
    buffer_putc(buffer, '"');
}

void buffer_put_separator(struct buffer *buffer)
{
    if (buffer->len == 0)
        return;
    char last = buffer->data[buffer->len - 1];
    if (last != '[' && last != '{')
        buffer_putc(buffer, ',');
}

const char *buffer_string(struct buffer *buffer)
{
    if (buffer->failed || !buffer_reserve(buffer, 1))
        return "";
    buffer->data[buffer->len] = '\0';
    return buffer->data;
}

void buffer_consume(struct buffer *buffer, size_t len)
{
    if (len == 0)
        return;
    buffer->len -= len;
    memmove(buffer->data, buffer->data + len, buffer->len);
}
