#include "support/scanner_oracle.h"

#include <stdlib.h>

#include "common/outline.h"
#include "common/span.h"
#include "support/require.h"

static osfilter_error skip_all(const char *json, size_t len, enum vector_path path)
{
    struct source source;
    osfilter_error error;
    source_open(&source, json, len);
    source.vector_path = path;
    span_of_source(&source);
    require_sound_error(source_close(&source, &error), &error, len);
    return error;
}

/* NOLINTNEXTLINE(misc-no-recursion): the input is known to be within the limit on nesting */
static json_t *read_value(struct scanner *s)
{
    json_t *value = NULL;
    struct text text;
    if (scan_peek(s) == '{') {
        value = json_object();
        for (scan_object(s); scan_member(s, &text);)
            json_object_setn_new_nocheck(value, text.data, text.len, read_value(s));
    } else if (scan_peek(s) == '[') {
        value = json_array();
        for (scan_array(s); scan_element(s);)
            json_array_append_new(value, read_value(s));
    } else if (scan_peek(s) == '"') {
        text = scan_string(s);
        value = json_stringn(text.data, text.len);
    } else {
        bool is_undecided;
        struct span span = scan_span(s);
        value = span.data ? load_any(span.data, span.len, 0, &is_undecided) : json_null();
    }
    return value;
}

static void require_reads_as(const char *json, size_t len, enum vector_path path,
                             const json_t *expected, const osfilter_error *skipped)
{
    struct source source;
    struct scanner s;
    source_open(&source, json, len);
    source.vector_path = path;
    scan_start(&s, &source);
    json_t *value = read_value(&s);
    scan_finish(&s);
    require(source.error.status == skipped->status && source.error.offset == skipped->offset);
    require(!expected || json_equal(value, expected));
    source_close(&source, NULL);
    json_decref(value);
}

/* An outline's tokens show the same fault; and where there is none, it skips to the same places. */
static void require_outline_agrees(const char *json, size_t len, const json_t *expected,
                                   const osfilter_error *skipped)
{
    struct source source;
    struct scanner s;
    source_open(&source, json, len);
    struct outline *outline = outline_of(&source);
    if (!outline)
        return;
    scan_start_checking(&s, &source, outline);
    const struct span whole = scan_span(&s);
    scan_finish(&s);
    require(source.error.status == skipped->status && source.error.offset == skipped->offset);
    if (source_ok(&source) && whole.data) {
        source.outline = outline;
        scan_start_at(&s, &source, whole);
        require(span_equal(scan_span(&s), whole));
        scan_start_at(&s, &source, whole);
        json_t *value = read_value(&s);
        require(source_ok(&source) && (!expected || json_equal(value, expected)));
        json_decref(value);
    }
    source_close(&source, NULL);
    free(outline);
}

bool require_scanners_agree(const char *json, size_t len)
{
    osfilter_error portable = skip_all(json, len, VECTOR_PORTABLE);
    for (enum vector_path path = VECTOR_PORTABLE + 1; path <= best_vector_path(); path++) {
        osfilter_error vector = skip_all(json, len, path);
        require(vector.status == portable.status && vector.offset == portable.offset);
        require(strcmp(vector.path, portable.path) == 0);
        require(strcmp(vector.message, portable.message) == 0);
    }
    if (portable.status == OSFILTER_ERROR_LIMIT)
        return false;

    bool is_undecided;
    json_t *expected = load_any(json, len, 0, &is_undecided);
    require(is_undecided || (expected != NULL) == (portable.status == OSFILTER_OK));
    for (enum vector_path path = VECTOR_PORTABLE; path <= best_vector_path(); path++)
        require_reads_as(json, len, path, expected, &portable);
    require_outline_agrees(json, len, expected, &portable);
    json_decref(expected);
    return portable.status == OSFILTER_OK;
}
