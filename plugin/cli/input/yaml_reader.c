#include "cli/input/yaml_reader.h"

#include <stdlib.h>

#include "cli/input/yaml_scalar.h"
#include "cli/util/memory.h"
#include "common/bounds.h"

/* A value that has been started. */
struct value {
    size_t start;
    size_t values_before;
    size_t depth; /* of the nesting inside it */
    char *anchor;
};

struct frame {
    struct value value;
    bool is_mapping;
    bool expects_key;
    bool is_merging; /* the key was << */
};

PRINTF_LIKE(2, 3) static bool fail(struct yaml_reader *r, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    buffer_vprintf(&r->fault, format, args);
    va_end(args);
    return false;
}

static size_t depth_of(const struct yaml_reader *r)
{
    return BUFFER_COUNT(&r->frames, struct frame);
}

static struct frame *innermost(const struct yaml_reader *r)
{
    return r->frames.len ? (struct frame *)(void *)(r->frames.data + r->frames.len) - 1 : NULL;
}

static bool at_key(const struct yaml_reader *r)
{
    return r->frames.len && innermost(r)->expects_key;
}

static struct text written_since(const struct yaml_reader *r, size_t start)
{
    return (struct text){ r->json.data + start, r->json.len - start };
}

static bool fits_depth(struct yaml_reader *r, size_t more)
{
    return depth_of(r) + more <= MAX_DEPTH ||
           fail(r, "nesting is deeper than the limit of %d levels", MAX_DEPTH);
}

/* ---- The limits on aliases ------------------------------------------------------------------- */

static const char *with_earlier(size_t added, size_t limit)
{
    return added <= limit ? ", with those of the documents and files before it" : "";
}

static bool count_alias_bytes(struct yaml_reader *r, size_t len)
{
    r->added.bytes += len;
    return r->earlier.bytes + r->added.bytes <= MAX_ALIAS_BYTES ||
           fail(r, "anchors and aliases add more than the limit of %d MiB%s", MAX_ALIAS_BYTES >> 20,
                with_earlier(r->added.bytes, MAX_ALIAS_BYTES));
}

static bool count_alias_values(struct yaml_reader *r, size_t count)
{
    r->added.values += count;
    return r->earlier.values + r->added.values <= MAX_ALIAS_VALUES ||
           fail(r, "aliases add more values than the limit of %d%s", MAX_ALIAS_VALUES,
                with_earlier(r->added.values, MAX_ALIAS_VALUES));
}

static size_t excess(size_t count, size_t allowed)
{
    return count > allowed ? count - allowed : 0;
}

/* Each document has an allowance by its length, so an input is never refused for being long. */
static void carry_alias_count(struct yaml_reader *r)
{
    const size_t len = r->end.index - r->start.index;
    r->earlier.values += excess(r->added.values, FREE_ALIAS_VALUES * len);
    r->earlier.bytes += excess(r->added.bytes, FREE_ALIAS_BYTES * len);
}

/* ---- Merge keys ------------------------------------------------------------------------------ */

static bool splice_mapping(struct yaml_reader *r, struct span mapping)
{
    if (mapping.data[0] != '{')
        return fail(r, "<< takes a mapping, or a list of mappings");
    if (mapping.len > strlen("{}")) {
        buffer_put_separator(&r->json);
        buffer_append(&r->json, mapping.data + 1, mapping.len - 2);
    }
    return true;
}

/* The first of a list has the last word. */
static bool splice_list(struct yaml_reader *r, struct span list)
{
    struct buffer mappings = { 0 };
    struct source source;
    struct scanner s;
    struct span mapping;
    source_open(&source, list.data, list.len);
    for (span_elements(&s, &source, list); span_next_element(&s, &mapping);)
        buffer_append(&mappings, &mapping, sizeof mapping);
    source_close(&source, NULL);

    bool is_fine = true;
    for (size_t i = BUFFER_COUNT(&mappings, struct span); is_fine && i-- > 0;)
        is_fine = splice_mapping(r, BUFFER_ITEMS(&mappings, struct span)[i]);
    buffer_free(&mappings);
    return is_fine;
}

static void forget_places_after(struct buffer *places, size_t offset)
{
    const struct yaml_place *all = BUFFER_ITEMS(places, struct yaml_place);
    while (places->len > 0 && all[BUFFER_COUNT(places, struct yaml_place) - 1].offset > offset)
        places->len -= sizeof *all;
}

/* Replaces the value of a merge key with its members, which all count as on the key's line. */
static bool merge(struct yaml_reader *r, size_t start)
{
    struct buffer copy = { 0 };
    if (!buffer_append(&copy, r->json.data + start, r->json.len - start))
        return false;
    r->json.len = start;
    const struct mark *marks = BUFFER_ITEMS(r->marks, struct mark);
    while (marks[BUFFER_COUNT(r->marks, struct mark) - 1].offset > start)
        r->marks->len -= sizeof(struct mark);
    if (r->places)
        forget_places_after(r->places, start);

    struct span value = { copy.data, copy.len };
    bool is_fine = count_alias_bytes(r, copy.len) &&
                   (value.data[0] == '[' ? splice_list(r, value) : splice_mapping(r, value));
    buffer_free(&copy);
    return is_fine;
}

/* ---- Values ---------------------------------------------------------------------------------- */

static enum yaml_form form_of(const yaml_event_t *event)
{
    if (event->type == YAML_MAPPING_START_EVENT)
        return event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE ? FORM_FLOW_MAPPING
                                                                          : FORM_BLOCK_MAPPING;
    if (event->type == YAML_SCALAR_EVENT && event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE)
        return FORM_QUOTED;
    return event->type == YAML_ALIAS_EVENT ? FORM_ALIAS : FORM_OTHER;
}

static COLD void add_place(struct yaml_reader *r)
{
    const yaml_event_t *event = &r->event;
    struct yaml_place place = { r->json.len, event->start_mark, event->end_mark, form_of(event) };
    r->marks->failed |= !buffer_append(r->places, &place, sizeof place);
}

static ALWAYS_INLINE void mark_line(struct yaml_reader *r)
{
    if (r->places)
        add_place(r);
    size_t count = BUFFER_COUNT(r->marks, struct mark);
    if (count == 0 || BUFFER_ITEMS(r->marks, struct mark)[count - 1].line != r->line)
        buffer_append(r->marks, &(struct mark){ r->json.len, r->line }, sizeof(struct mark));
}

static ALWAYS_INLINE struct value start_value(struct yaml_reader *r, yaml_char_t *anchor)
{
    const struct frame *parent = innermost(r);
    if (parent && (parent->expects_key || !parent->is_mapping))
        buffer_put_separator(&r->json);
    mark_line(r);
    return (struct value){ r->json.len, r->values++, 0, (char *)anchor };
}

static bool remember(struct yaml_reader *r, const struct value *value, struct text json)
{
    json_t *entry =
        json_pack("[IIII]", (json_int_t)r->anchored.len, (json_int_t)json.len,
                  (json_int_t)(r->values - value->values_before), (json_int_t)value->depth);
    if (json_object_set_new(r->anchors, value->anchor, entry) != 0)
        return false;
    return count_alias_bytes(r, json.len) && buffer_append(&r->anchored, json.data, json.len);
}

static ALWAYS_INLINE bool end_value(struct yaml_reader *r, const struct value *value)
{
    if (r->json.failed || r->marks->failed)
        return false;
    if (value->anchor && !remember(r, value, written_since(r, value->start)))
        return false;

    struct frame *parent = innermost(r);
    if (!parent)
        return true;
    if (value->depth + 1 > parent->value.depth)
        parent->value.depth = value->depth + 1;
    if (parent->expects_key)
        buffer_putc(&r->json, ':');
    parent->expects_key = parent->is_mapping && !parent->expects_key;
    if (!parent->is_merging)
        return true;
    parent->is_merging = false;
    return merge(r, value->start);
}

/* Whether the scalar's type follows from its text, and not from its quotes or its tag. */
static bool is_resolved(const yaml_event_t *event)
{
    const char *tag = (const char *)event->data.scalar.tag;
    if (!tag)
        return event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    return strcmp(tag, YAML_NULL_TAG) == 0 || strcmp(tag, YAML_BOOL_TAG) == 0 ||
           strcmp(tag, YAML_INT_TAG) == 0 || strcmp(tag, YAML_FLOAT_TAG) == 0 ||
           strcmp(tag, "tag:yaml.org,2002:merge") == 0;
}

static bool on_scalar(struct yaml_reader *r, const yaml_event_t *event)
{
    struct text scalar = { (const char *)event->data.scalar.value, event->data.scalar.length };
    if (at_key(r) && is_resolved(event) && text_is(scalar, "<<")) {
        mark_line(r);
        innermost(r)->expects_key = false;
        innermost(r)->is_merging = true;
        return true;
    }

    struct value value = start_value(r, event->data.scalar.anchor);
    if (is_resolved(event))
        yaml_write_plain(&r->json, scalar, at_key(r));
    else
        buffer_put_quoted(&r->json, scalar);
    return end_value(r, &value);
}

/* No fault quotes the name, which may be a password that starts with a star. */
static bool on_alias(struct yaml_reader *r, const char *name)
{
    json_int_t start, len, values, depth;
    json_t *entry = json_object_get(r->anchors, name);
    if (!entry)
        return fail(r, "an alias has no anchor before it (quote a value that starts with *)");
    if (json_unpack(entry, "[IIII]", &start, &len, &values, &depth) != 0)
        return fail(r, "an alias is inside its own anchor, which makes a cycle");

    /* A document that is written anew as block YAML has this much more. */
    const size_t indentation = 2 * (size_t)values * (depth_of(r) + (size_t)depth);
    if (!count_alias_values(r, (size_t)values - 1) || !fits_depth(r, (size_t)depth) ||
        !count_alias_bytes(r, (size_t)len + indentation))
        return false;
    struct text json = { r->anchored.data + start, (size_t)len };
    if (at_key(r) && depth > 0)
        return fail(r, "a key must be a scalar, and this alias is not");

    struct value value = start_value(r, NULL);
    value.depth = (size_t)depth;
    r->values += (size_t)values - 1;
    if (at_key(r) && json.data[0] != '"')
        buffer_put_quoted(&r->json, json);
    else
        buffer_append(&r->json, json.data, json.len);
    return end_value(r, &value);
}

static bool on_open(struct yaml_reader *r, bool is_mapping, yaml_char_t *anchor)
{
    if (at_key(r))
        return fail(r, "a key must be a scalar, not a %s", is_mapping ? "mapping" : "list");
    if (!fits_depth(r, 1))
        return false;
    struct frame frame = { start_value(r, NULL), is_mapping, is_mapping, false };
    frame.value.depth = 1;
    buffer_putc(&r->json, is_mapping ? '{' : '[');
    if (!buffer_append(&r->frames, &frame, sizeof frame))
        return false;
    if (!anchor)
        return true;

    /* Until it closes, the anchor stands for nothing that could be expanded. */
    innermost(r)->value.anchor = strdup((const char *)anchor);
    return innermost(r)->value.anchor &&
           json_object_set_new(r->anchors, (const char *)anchor, json_null()) == 0;
}

static bool on_close(struct yaml_reader *r)
{
    struct frame frame = *innermost(r);
    r->frames.len -= sizeof frame;
    buffer_putc(&r->json, frame.is_mapping ? '}' : ']');
    bool is_fine = end_value(r, &frame.value);
    free(frame.value.anchor);
    return is_fine;
}

static bool on_event(struct yaml_reader *r, const yaml_event_t *event)
{
    r->line = event->start_mark.line + 1;
    switch (event->type) {
    case YAML_SCALAR_EVENT:
        return on_scalar(r, event);
    case YAML_ALIAS_EVENT:
        return on_alias(r, (const char *)event->data.alias.anchor);
    case YAML_DOCUMENT_START_EVENT:
        r->start = event->start_mark;
        r->opens_like_json = false;
        r->is_implicit = event->data.document_start.implicit;
        return true;
    case YAML_MAPPING_START_EVENT:
        if (depth_of(r) == 0 && r->is_implicit)
            r->opens_like_json = event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE;
        return on_open(r, true, event->data.mapping_start.anchor);
    case YAML_SEQUENCE_START_EVENT:
        return on_open(r, false, event->data.sequence_start.anchor);
    case YAML_MAPPING_END_EVENT:
    case YAML_SEQUENCE_END_EVENT:
        return on_close(r);
    case YAML_DOCUMENT_END_EVENT:
        r->end = event->end_mark;
        carry_alias_count(r);
        return true;
    case YAML_STREAM_END_EVENT:
    case YAML_NO_EVENT:
        return false;
    default:
        return true;
    }
}

/* ---- Documents ------------------------------------------------------------------------------- */

bool yaml_reader_open(struct yaml_reader *reader, yaml_read_handler_t *read, void *context)
{
    *reader = (struct yaml_reader){ .anchors = json_object() };
    if (!reader->anchors || !yaml_parser_initialize(&reader->parser))
        return false;
    yaml_parser_set_input(&reader->parser, read, context);
    return true;
}

bool yaml_reader_next(struct yaml_reader *reader, struct document *document)
{
    reader->marks = &document->marks;
    reader->json.len = reader->marks->len = reader->anchored.len = 0;
    reader->values = reader->added.values = reader->added.bytes = 0;
    json_object_clear(reader->anchors);

    if (reader->places)
        reader->places->len = 0;

    yaml_event_t *event = &reader->event;
    while (yaml_parser_parse(&reader->parser, event)) {
        bool is_complete = event->type == YAML_DOCUMENT_END_EVENT;
        bool goes_on = on_event(reader, event);
        yaml_event_delete(event);
        if (!goes_on)
            break;
        if (is_complete) {
            document->json = buffer_text(&reader->json);
            return true;
        }
    }
    return false;
}

/* libyaml gives a bad byte's offset alone. All before it has been decoded, if not yet scanned. */
static size_t line_of_bad_byte(const yaml_parser_t *parser)
{
    size_t line = parser->mark.line + 1;
    for (const yaml_char_t *at = parser->buffer.pointer; at < parser->buffer.last; at++)
        line += *at == '\n';
    return line;
}

static const char *hint_at_cause(const struct yaml_reader *reader)
{
    const yaml_parser_t *parser = &reader->parser;
    if (parser->buffer.pointer < parser->buffer.last && *parser->buffer.pointer == '\t')
        return " (YAML is indented with spaces, not tabs)";
    if (reader->opens_like_json)
        return " (JSON after a comment is read as YAML: remove the comment)";
    return "";
}

void yaml_reader_fault_lines(const struct yaml_reader *reader, size_t lines[2])
{
    const yaml_parser_t *parser = &reader->parser;
    bool is_libyamls = parser->error == YAML_SCANNER_ERROR || parser->error == YAML_PARSER_ERROR;
    lines[0] = is_libyamls ? parser->problem_mark.line + 1 : reader->fault.len ? reader->line : 0;
    lines[1] = is_libyamls && parser->context ? parser->context_mark.line + 1 : 0;
}

void yaml_reader_describe_fault(const struct yaml_reader *reader, const char *file,
                                struct buffer *out)
{
    const yaml_parser_t *parser = &reader->parser;
    if (reader->fault.len > 0) {
        buffer_printf(out, "%s:%zu: %.*s", file, reader->line, TEXT_ARGS(reader->fault));
    } else if (parser->error == YAML_MEMORY_ERROR) {
        memory_note(OSFILTER_ERROR_MEMORY);
    } else if (parser->error == YAML_READER_ERROR) {
        buffer_printf(out, "%s:%zu: %s (save it as UTF-8, or as UTF-16 with a byte-order mark)",
                      file, line_of_bad_byte(parser), parser->problem);
    } else if (parser->error != YAML_NO_ERROR) {
        buffer_printf(out, "%s:%zu: invalid YAML: %s", file, parser->problem_mark.line + 1,
                      parser->problem);
        if (parser->context)
            buffer_printf(out, " %s at line %zu", parser->context, parser->context_mark.line + 1);
        buffer_puts(out, hint_at_cause(reader));
    }
}

void yaml_reader_close(struct yaml_reader *reader)
{
    for (size_t i = 0; i < depth_of(reader); i++)
        free(BUFFER_ITEMS(&reader->frames, struct frame)[i].value.anchor);
    yaml_parser_delete(&reader->parser);
    json_decref(reader->anchors);
    buffer_free(&reader->json);
    buffer_free(&reader->frames);
    buffer_free(&reader->anchored);
    buffer_free(&reader->fault);
}
