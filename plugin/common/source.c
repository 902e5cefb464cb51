#include "common/source.h"

#include <stdlib.h>

#include "common/unicode.h"

osfilter_status source_close(struct source *source, osfilter_error *error)
{
    free(source->decoded);
    source->decoded = NULL;
    if (source_ok(source))
        return error_clear(error);
    if (error)
        *error = source->error;
    return source->error.status;
}

void source_fail(struct source *source, const char *at, osfilter_status status, const char *format,
                 ...)
{
    if (!source_ok(source))
        return;
    va_list args;
    va_start(args, format);
    error_vset(&source->error, status, format, args);
    va_end(args);
    source->error.offset = (size_t)(at - source->json.data);
    if (!source->omits_path)
        error_locate(&source->error, source->json, source->error.offset);
}

void source_fail_memory(struct source *source)
{
    if (source_ok(source))
        error_no_memory(&source->error);
}

static void fail_found(struct source *source, osfilter_status status, struct span value,
                       const char *expected)
{
    enum {
        LONGEST_SHOWN = 40
    };

    struct text found = span_json(value);
    if (value.data[0] == '{')
        found = text_of("an object");
    else if (value.data[0] == '[')
        found = text_of("a list");
    struct text shown = text_clip(found, LONGEST_SHOWN);
    source_fail(source, value.data, status, "expected %s, found %.*s%s", expected, TEXT_ARGS(shown),
                shown.len < found.len ? "..." : "");
}

void source_fail_type(struct source *source, struct span value, const char *expected)
{
    fail_found(source, OSFILTER_ERROR_FIELD, value, expected);
}

void source_fail_kind(struct source *source, struct span kind, const char *expected)
{
    fail_found(source, OSFILTER_ERROR_KIND, kind, expected);
}

osfilter_error source_recover(struct source *source)
{
    osfilter_error fault = source->error;
    error_clear(&source->error);
    return fault;
}

struct text source_unescape(struct source *source, struct text inside)
{
    if (!memchr(inside.data, '\\', inside.len))
        return inside;
    if (!source->decoded)
        source->decoded = malloc(source->json.len);
    if (!source->decoded) {
        source_fail_memory(source);
        return (struct text){ 0 };
    }
    return escape_decode(inside, source->decoded + (inside.data - source->json.data));
}
