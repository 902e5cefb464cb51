#include "common/error.h"

#include <stdio.h>

#include "common/bounds.h"

_Static_assert(sizeof(osfilter_error) == 256, "callers allocate this; its size is frozen");

osfilter_status error_vset(osfilter_error *error, osfilter_status status, const char *format,
                           va_list args)
{
    if (!error)
        return status;
    char whole[sizeof error->message + 1];
    vsnprintf(whole, sizeof whole, format, args);
    struct text message = text_clip(text_of(whole), sizeof error->message - 1);

    *error = (osfilter_error){ .status = status };
    memcpy(error->message, message.data, message.len);
    return status;
}

osfilter_status error_set(osfilter_error *error, osfilter_status status, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    error_vset(error, status, format, args);
    va_end(args);
    return status;
}

/* An open array or object, and the element or member that is being read in it. */
struct step {
    bool in_array;
    size_t index;
    struct text key; /* as written; absent between members */
};

/* The closing quote of the string that opens at `at`, or `end`. */
static const char *closing_quote(const char *at, const char *end)
{
    for (at++; at < end && *at != '"'; at++)
        if (*at == '\\' && at + 1 < end)
            at++;
    return at;
}

/* steps[0] stands for the document itself. Returns the index of the last step. */
static size_t trace(const char *at, const char *end, struct step steps[MAX_DEPTH + 1])
{
    size_t depth = 0;
    steps[0] = (struct step){ 0 };
    for (; at < end; at++) {
        struct step *step = &steps[depth];
        if (*at == '"') {
            const char *inside = at + 1;
            at = closing_quote(at, end);
            if (at == end)
                break;
            if (!step->key.data)
                step->key = (struct text){ inside, (size_t)(at - inside) };
        } else if ((*at == '{' || *at == '[') && depth < MAX_DEPTH) {
            steps[++depth] = (struct step){ .in_array = *at == '[' };
        } else if ((*at == '}' || *at == ']') && depth > 0) {
            depth--;
        } else if (*at == ',') {
            step->index++;
            step->key = (struct text){ 0 };
        }
    }
    return depth;
}

static bool is_identifier(struct text key)
{
    for (size_t i = 0; i < key.len; i++)
        if (!ascii_is_alnum(key.data[i]))
            return false;
    return key.len > 0;
}

enum {
    LONGEST_KEY = 100,
    STEP_SIZE = LONGEST_KEY + sizeof "[\"...\"]",
};

static size_t write_step(const struct step *step, char out[STEP_SIZE])
{
    if (step->in_array)
        return (size_t)snprintf(out, STEP_SIZE, "[%zu]", step->index);
    if (!step->key.data)
        return 0;
    struct text key = text_clip(step->key, LONGEST_KEY);
    const char *more = key.len < step->key.len ? "..." : "";
    if (is_identifier(key))
        return (size_t)snprintf(out, STEP_SIZE, ".%.*s%s", TEXT_ARGS(key), more);
    return (size_t)snprintf(out, STEP_SIZE, "[\"%.*s%s\"]", TEXT_ARGS(key), more);
}

void error_locate(osfilter_error *error, struct text json, size_t offset)
{
    struct step steps[MAX_DEPTH + 1];
    size_t depth = trace(json.data, json.data + offset, steps);

    /* The end of a path says the most, so it is written first. */
    char path[sizeof error->path - sizeof "..." + 1];
    size_t start = sizeof path - 1;
    path[start] = '\0';
    for (; depth > 0; depth--) {
        char step[STEP_SIZE];
        size_t len = write_step(&steps[depth], step);
        if (len > start)
            break;
        start -= len;
        memcpy(path + start, step, len);
    }
    if (path[start] == '.')
        start++;
    error->offset = offset;
    snprintf(error->path, sizeof error->path, "%s%s", depth > 0 ? "..." : "", path + start);
}

void error_describe(const osfilter_error *error, struct buffer *out)
{
    buffer_printf(out, "%s%s%s", error->path, error->path[0] ? ": " : "", error->message);
}
