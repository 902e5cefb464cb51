#include "cli/edit/block_yaml.h"

#include "cli/util/tree.h"
#include "common/span.h"
#include "common/unicode.h"

struct writer {
    struct buffer *out;
    struct source source;
    const char *line_end;
    bool
        is_in_line; /* the next member or element needs no new line: it is first, or after a dash */
};

static bool needs_no_quotes(struct text text)
{
    static const char *const other_meanings[] = { "y",   "n",    "yes",   "no",  "on",
                                                  "off", "true", "false", "null" };

    for (size_t i = 0; i < COUNT_OF(other_meanings); i++)
        if (text_equal_any_case(text, text_of(other_meanings[i])))
            return false;
    for (size_t i = 0; i < text.len; i++) {
        char c = text.data[i];
        if (i == 0 ? !ascii_is_alnum(c) || ascii_is_digit(c)
                   : !ascii_is_alnum(c) && c != '.' && c != '/' && c != '-' && c != '_')
            return false;
    }
    return text.len > 0;
}

/* YAML refuses these in a quoted string, or takes them for line ends. */
static bool needs_escape(uint32_t code)
{
    return code < 0x20 || (code >= 0x7F && code < 0xA0) || code == 0x2028 || code == 0x2029 ||
           code == 0xFEFF || code == 0xFFFE || code == 0xFFFF;
}

static void put_string(struct buffer *out, struct text text)
{
    if (needs_no_quotes(text)) {
        buffer_append(out, text.data, text.len);
        return;
    }
    buffer_putc(out, '"');
    uint32_t code;
    for (size_t at = 0, len;
         at < text.len && (len = utf8_read(text.data + at, text.data + text.len, &code));
         at += len) {
        if (code == '\n' || code == '"' || code == '\\')
            buffer_printf(out, "\\%c", code == '\n' ? 'n' : (char)code);
        else if (needs_escape(code))
            buffer_printf(out, "\\u%04X", code);
        else
            buffer_append(out, text.data + at, len);
    }
    buffer_putc(out, '"');
}

static void start_line(struct writer *w, int indent)
{
    if (!w->is_in_line)
        buffer_printf(w->out, "%s%*s", w->line_end, indent, "");
    w->is_in_line = false;
}

/* Each key as it is to be written, to its last value's offset and length. */
static json_t *last_members(struct writer *w, struct span object)
{
    json_t *members = json_object();
    struct buffer written = { 0 };
    struct scanner s;
    struct text key;
    for (span_members(&s, &w->source, object); scan_member(&s, &key);) {
        struct span value = scan_span(&s);
        json_int_t offset = value.data ? value.data - object.data : 0;
        written.len = 0;
        put_string(&written, key);
        tree_set(members, buffer_text(&written), json_pack("[II]", offset, (json_int_t)value.len));
    }
    buffer_free(&written);
    return members;
}

static struct buffer elements_of(struct writer *w, struct span array)
{
    struct buffer elements = { 0 };
    struct scanner s;
    for (span_elements(&s, &w->source, array); scan_element(&s);) {
        struct span element = scan_span(&s);
        buffer_append(&elements, &element, sizeof element);
    }
    return elements;
}

/* NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_DEPTH */
static void put_value(struct writer *w, struct span value, int indent)
{
    bool has_parts = value.len > strlen("{}");
    if (has_parts && value.data[0] == '{') {
        json_t *members = last_members(w, value);
        for (void *at = json_object_iter(members); at; at = json_object_iter_next(members, at)) {
            json_int_t offset = 0, len = 0;
            json_unpack(json_object_iter_value(at), "[II]", &offset, &len);
            start_line(w, indent);
            buffer_printf(w->out, "%s:", json_object_iter_key(at));
            put_value(w, (struct span){ value.data + offset, (size_t)len }, indent + 2);
        }
        json_decref(members);
    } else if (has_parts && value.data[0] == '[') {
        struct buffer elements = elements_of(w, value);
        for (size_t i = 0; i < BUFFER_COUNT(&elements, struct span); i++) {
            start_line(w, indent);
            buffer_puts(w->out, "- ");
            w->is_in_line = true;
            put_value(w, BUFFER_ITEMS(&elements, struct span)[i], indent + 2);
        }
        buffer_free(&elements);
    } else {
        buffer_puts(w->out, w->is_in_line ? "" : " ");
        w->is_in_line = false;
        if (value.len == 0)
            buffer_puts(w->out, "null");
        else if (value.data[0] == '"')
            put_string(w->out, span_string(&w->source, value));
        else
            buffer_append(w->out, value.data, value.len);
    }
}

void put_block_yaml(struct buffer *out, struct text json, const char *line_end)
{
    struct writer w = { out, .line_end = line_end, .is_in_line = true };
    source_open(&w.source, json.data, json.len);
    put_value(&w, (struct span){ json.data, json.len }, 0);
    buffer_puts(out, line_end);
    source_close(&w.source, NULL);
}
