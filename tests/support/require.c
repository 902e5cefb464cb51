#include "support/require.h"

#include <stdlib.h>
#include <string.h>

void require_failed(const char *file, int line, const char *condition)
{
    /* The fuzzers run with standard error closed. */
    printf("%s:%d: required: %s\n", file, line, condition);
    fflush(stdout);
    abort();
}

static void require_one_line(const char *text, size_t size)
{
    require(strnlen(text, size) < size && !strpbrk(text, "\r\n"));
    json_t *utf8 = json_string(text);
    require(utf8);
    json_decref(utf8);
}

void require_sound_error(osfilter_status status, const osfilter_error *error, size_t len)
{
    require(error->status == status && error->offset <= len);
    require_one_line(error->path, sizeof error->path);
    require_one_line(error->message, sizeof error->message);
    if (status == OSFILTER_OK)
        require(error->offset == 0 && !error->path[0] && !error->message[0]);
    else
        require(error->message[0]);
}

json_t *load_any(const char *json, size_t len, size_t flags, bool *is_undecided)
{
    /* jansson passes over a NUL byte that follows a number or a word. */
    *is_undecided = false;
    if (memchr(json, '\0', len))
        return NULL;

    json_error_t error;
    json_t *value = json_loadb(
        json, len, flags | JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &error);
    *is_undecided = !value && (json_error_code(&error) == json_error_numeric_overflow ||
                               json_error_code(&error) == json_error_null_byte_in_key);
    return value;
}
