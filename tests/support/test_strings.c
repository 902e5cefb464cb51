#include "support/test_strings.h"

#include <check.h>

#include "common/buffer.h"

/* What is listed here stays reachable, so LeakSanitizer passes over it. */
static struct buffer kept;

void *lasting(void *block)
{
    buffer_append(&kept, &block, sizeof block);
    return block;
}

static char *keep_buffer(struct buffer *buffer)
{
    buffer_string(buffer);
    return lasting(buffer->data);
}

char *formatted(const char *format, ...)
{
    struct buffer out = { 0 };
    va_list args;
    va_start(args, format);
    buffer_vprintf(&out, format, args);
    va_end(args);
    return keep_buffer(&out);
}

char *requoted(const char *format, ...)
{
    struct buffer out = { 0 };
    va_list args;
    va_start(args, format);
    buffer_vprintf(&out, format, args);
    va_end(args);
    for (size_t i = 0; i < out.len; i++)
        if (out.data[i] == '\'')
            out.data[i] = '"';
    return keep_buffer(&out);
}

char *repeated(const char *part, size_t times)
{
    struct buffer out = { 0 };
    while (times-- > 0)
        buffer_puts(&out, part);
    return keep_buffer(&out);
}

json_t *tree_of(const char *json)
{
    json_error_t error;
    json_t *tree = json_loads(json, JSON_DECODE_ANY | JSON_ALLOW_NUL, &error);
    if (!tree)
        ck_abort_msg("%s: %.2000s", error.text, json);
    return lasting(tree);
}

char *dump_of(const json_t *value)
{
    return lasting(json_dumps(value, JSON_COMPACT | JSON_SORT_KEYS | JSON_ENCODE_ANY));
}

json_t *member_at(json_t *value, const char *path)
{
    for (char *rest = formatted("%s", path); rest;)
        value = json_object_get(value, strsep(&rest, "."));
    return value;
}

char *canonical(const char *json)
{
    return json ? dump_of(tree_of(requoted("%s", json))) : NULL;
}
