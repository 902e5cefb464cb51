#include "common/span.h"

struct span span_of_source(struct source *source)
{
    struct scanner s;
    scan_start(&s, source);
    struct span value = scan_span(&s);
    scan_finish(&s);
    return source_ok(source) ? value : (struct span){ 0 };
}

struct text span_string(struct source *source, struct span value)
{
    if (!value.data)
        return (struct text){ 0 };
    if (value.data[0] == '"')
        return source_unescape(source, (struct text){ value.data + 1, value.len - 2 });
    source_fail_type(source, value, "a string");
    return (struct text){ 0 };
}

bool span_is_true(struct source *source, struct span value)
{
    if (!value.data || value.data[0] == 'f')
        return false;
    if (value.data[0] != 't')
        source_fail_type(source, value, "true or false");
    return value.data[0] == 't';
}

static void open_span(struct scanner *s, struct source *source, struct span value,
                      void (*open)(struct scanner *))
{
    s->source = source;
    s->state = SCAN_ABSENT;
    if (value.data) {
        scan_start_at(s, source, value);
        open(s);
    }
}

void span_elements(struct scanner *s, struct source *source, struct span array)
{
    open_span(s, source, array, scan_array);
}

void span_members(struct scanner *s, struct source *source, struct span object)
{
    open_span(s, source, object, scan_object);
}

bool span_next_element(struct scanner *s, struct span *element)
{
    while (scan_element(s)) {
        *element = scan_span(s);
        if (element->data)
            return true;
    }
    return false;
}

bool span_next_member(struct scanner *s, struct text *key, struct span *value)
{
    while (scan_member(s, key)) {
        *value = scan_span(s);
        if (value->data)
            return true;
    }
    return false;
}

bool span_has_elements(struct source *source, struct span array)
{
    struct scanner s;
    struct span element;
    span_elements(&s, source, array);
    return span_next_element(&s, &element);
}

bool span_may_hold(struct span value, const char *word)
{
    if (!value.data)
        return false;
    return text_contains(span_json(value), word) ||
           (memchr(value.data, '\\', value.len) && text_contains(span_json(value), "\\u"));
}

static ALWAYS_INLINE const struct pick *find_pick(const struct pick *picks, struct text key)
{
    for (; picks->key; picks++)
        if ((key.len == 0 || key.data[0] == picks->key[0]) && text_is(key, picks->key))
            return picks;
    return NULL;
}

static NEVER_INLINE void pick_members(struct source *source, struct span object,
                                      const struct pick *picks)
{
    struct scanner s;
    struct text key;
    for (span_members(&s, source, object); scan_member(&s, &key);) {
        const struct pick *pick = find_pick(picks, key);
        if (pick)
            *pick->value = scan_span(&s);
        else
            scan_skip(&s);
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the picks */
void span_pick(struct source *source, struct span object, const struct pick *picks)
{
    for (const struct pick *pick = picks; pick->key; pick++)
        *pick->value = (struct span){ 0 };
    if (object.data)
        pick_members(source, object, picks);
    for (const struct pick *pick = picks; pick->key; pick++)
        if (pick->within)
            span_pick(source, *pick->value, pick->within);
}

struct span span_member(struct source *source, struct span object, const char *key)
{
    struct span value = { 0 };
    span_pick(source, object, (struct pick[]){ { key, &value }, { 0 } });
    return value;
}

struct text span_member_string(struct source *source, struct span object, const char *key)
{
    return span_string(source, span_member(source, object, key));
}

bool may_be_cut(const osfilter_error *fault, size_t len)
{
    /* A cut shows as a fault at the start of the word, number or escape that it went through. */
    enum {
        LONGEST_CUT = 64
    };

    return fault->offset + LONGEST_CUT > len;
}

size_t span_measure_first(struct text stream, bool is_final, osfilter_error *error)
{
    struct source source;
    struct scanner s;
    source_open(&source, stream.data, stream.len);
    source.omits_path = true;
    scan_start(&s, &source);
    scan_skip(&s);
    size_t len = (size_t)(scan_position(&s) - stream.data);
    if (source_close(&source, error) == OSFILTER_OK)
        return len;
    if (!is_final && may_be_cut(error, stream.len))
        error_clear(error);
    else if (error->status != OSFILTER_ERROR_MEMORY)
        error_locate(error, stream, error->offset);
    return 0;
}
