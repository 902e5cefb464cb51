#include "cli/check/edit.h"

#include "cli/check/pod_parts.h"
#include "cli/input/reader.h"
#include "cli/input/workload.h"

static const char in_flow_style[] = "a pod's spec or nodeSelector is in flow style";
static const char has_anchors[] = "a pod's spec is shared through anchors, aliases or merge keys";
static const char has_odd_selector[] =
    "a nodeSelector is written as null, or has an empty OS label";
static const char means_more[] = "the edit would change more than the selector, as through anchors";
static const char no_memory[] = "out of memory";

/* ---- Where the lines go ---------------------------------------------------------------------- */

struct events {
    yaml_parser_t parser;
    yaml_event_t event;
};

static bool next_event(struct events *e)
{
    yaml_event_delete(&e->event);
    return yaml_parser_parse(&e->parser, &e->event) && e->event.type != YAML_NO_EVENT;
}

static bool at_scalar(const struct events *e, const char *value)
{
    return e->event.type == YAML_SCALAR_EVENT &&
           text_is((struct text){ (const char *)e->event.data.scalar.value,
                                  e->event.data.scalar.length },
                   value);
}

/* Goes to the last event of the value that starts at this one. */
static void skip_value(struct events *e)
{
    int depth = 0;
    do {
        yaml_event_type_t type = e->event.type;
        depth += type == YAML_MAPPING_START_EVENT || type == YAML_SEQUENCE_START_EVENT;
        depth -= type == YAML_MAPPING_END_EVENT || type == YAML_SEQUENCE_END_EVENT;
    } while (depth > 0 && next_event(e));
}

static const char *require_plain_mapping(const struct events *e)
{
    if (e->event.type == YAML_ALIAS_EVENT)
        return has_anchors;
    if (e->event.type != YAML_MAPPING_START_EVENT)
        return has_odd_selector;
    if (e->event.data.mapping_start.style == YAML_FLOW_MAPPING_STYLE)
        return in_flow_style;
    return e->event.data.mapping_start.anchor ? has_anchors : NULL;
}

static bool next_key(struct events *e)
{
    return next_event(e) && e->event.type != YAML_MAPPING_END_EVENT;
}

/* Starts at the key nodeSelector. `pin` holds the indentation for a selector with no labels. */
static const char *place_in_selector(struct events *e, struct selector_edit *pin)
{
    pin->after_line = e->event.start_mark.line + 1;
    pin->lines_added = 1;
    next_event(e);
    if (at_scalar(e, ""))
        return NULL;
    const char *obstacle = require_plain_mapping(e);
    while (!obstacle && next_key(e)) {
        pin->indent = e->event.start_mark.column;
        obstacle = at_scalar(e, OS_LABEL) ? has_odd_selector : NULL;
        next_event(e);
        skip_value(e);
    }
    return obstacle;
}

/* Starts at the spec's mapping. New lines go right under a key, which parts no comment from what it
 * describes, and are indented as the spec's own are. */
static const char *place_in_spec(struct events *e, yaml_mark_t spec_key, struct selector_edit *pin)
{
    pin->after_line = spec_key.line + 1;
    pin->lines_added = 2;
    const char *obstacle = require_plain_mapping(e);
    for (bool is_first = true; !obstacle && next_key(e); is_first = false) {
        if (is_first) {
            size_t column = pin->key_indent = e->event.start_mark.column;
            pin->indent = column + (column > spec_key.column ? column - spec_key.column : 2);
        }
        if (at_scalar(e, "<<")) {
            obstacle = has_anchors;
        } else if (at_scalar(e, "nodeSelector")) {
            obstacle = place_in_selector(e, pin);
        } else {
            next_event(e);
            skip_value(e);
        }
    }
    return obstacle;
}

static const char *place_pins(struct text yaml, struct selector_edit *pins, size_t count,
                              yaml_encoding_t *encoding)
{
    struct events e = { 0 };
    if (!yaml_parser_initialize(&e.parser))
        return no_memory;
    yaml_parser_set_input_string(&e.parser, (const unsigned char *)yaml.data, yaml.len);

    const char *obstacle = NULL;
    size_t placed = 0;
    bool follows_spec = false;
    yaml_mark_t previous = { 0 };
    while (!obstacle && placed < count && next_event(&e)) {
        if (e.event.type == YAML_STREAM_START_EVENT)
            *encoding = e.event.data.stream_start.encoding;
        if (follows_spec && e.event.start_mark.line + 1 == pins[placed].spec_line)
            obstacle = place_in_spec(&e, previous, &pins[placed++]);
        follows_spec = at_scalar(&e, "spec");
        previous = e.event.start_mark;
    }
    yaml_event_delete(&e.event);
    yaml_parser_delete(&e.parser);
    return obstacle || placed == count ? obstacle : has_anchors;
}

/* ---- Writing them ---------------------------------------------------------------------------- */

struct copy {
    struct text yaml;
    size_t width;    /* of a code unit: 2 in UTF-16 */
    size_t low_byte; /* where in a unit an ASCII character stands */
    size_t at;
    size_t line;
    const char *line_end; /* the last one met */
    struct buffer *out;
};

static bool takes(struct copy *c, char ascii)
{
    char unit[2] = { 0 };
    unit[c->low_byte] = ascii;
    if (c->yaml.len - c->at < c->width || memcmp(c->yaml.data + c->at, unit, c->width) != 0)
        return false;
    c->at += c->width;
    return true;
}

static void put_ascii(const struct copy *c, size_t indent, const char *text)
{
    for (size_t i = 0, len = indent + strlen(text); i < len; i++) {
        char unit[2] = { 0 };
        unit[c->low_byte] = (char)(i < indent ? ' ' : text[i - indent]);
        buffer_append(c->out, unit, c->width);
    }
}

/* Copies up to the end of that line, and not its line end, which the last line may lack. */
static void copy_through(struct copy *c, size_t line)
{
    size_t start = c->at;
    while (c->yaml.len - c->at >= c->width) {
        size_t before = c->at;
        bool has_return = takes(c, '\r'), has_feed = takes(c, '\n');
        if (!has_return && !has_feed) {
            c->at += c->width;
            continue;
        }
        c->line_end = !has_return ? "\n" : has_feed ? "\r\n" : "\r";
        if (c->line >= line) {
            c->at = before;
            break;
        }
        c->line++;
    }
    buffer_append(c->out, c->yaml.data + start, c->at - start);
}

static void write_pins(struct copy *c, const struct selector_edit *pins, size_t count)
{
    for (const struct selector_edit *pin = pins; pin < pins + count; pin++) {
        copy_through(c, pin->after_line);
        if (pin->lines_added == 2) {
            put_ascii(c, 0, c->line_end);
            put_ascii(c, pin->key_indent, "nodeSelector:");
        }
        put_ascii(c, 0, c->line_end);
        put_ascii(c, pin->indent, OS_LABEL ": ");
        put_ascii(c, 0, pin->os);
    }
    buffer_append(c->out, c->yaml.data + c->at, c->yaml.len - c->at);
}

/* ---- Reading the result back ----------------------------------------------------------------- */

/* The JSON that one of the edited documents should turn into. */
struct forecast {
    const struct selector_edit *pins;
    size_t count;
    const char *copied; /* how far into the original's JSON */
    struct buffer json;
};

static void copy_json_to(struct forecast *f, const char *end)
{
    buffer_append(&f->json, f->copied, (size_t)(end - f->copied));
    f->copied = end;
}

static bool forecast_pin(const struct object *object, void *context)
{
    struct forecast *f = context;
    struct source *source = object->source;
    struct span spec = span_member(source, workload_pod(object), "spec");
    if (f->count == 0 || !spec.data || spec.data[0] != '{' ||
        document_line(object->document, spec.data) != f->pins->spec_line) {
        source_recover(source);
        return true;
    }

    const char *selector = NULL;
    struct scanner s;
    struct text key;
    for (span_members(&s, source, spec); scan_member(&s, &key); scan_skip(&s))
        if (text_is(key, "nodeSelector"))
            selector = scan_position(&s);

    bool is_null = selector && selector[0] == 'n';
    copy_json_to(f, !selector ? spec.data + 1 : is_null ? selector : selector + 1);
    buffer_printf(&f->json, "%s\"" OS_LABEL "\":\"%s\"%s",
                  !selector ? "\"nodeSelector\":{"
                  : is_null ? "{"
                            : "",
                  f->pins->os,
                  !selector ? "},"
                  : is_null ? "}"
                            : ",");
    f->copied += is_null ? strlen("null") : 0;
    f->pins++;
    f->count--;
    return true;
}

static bool differs_by_pins_alone(struct text before, struct text after,
                                  const struct selector_edit *pins, size_t count)
{
    struct forecast f = { pins, count };
    struct reader old, new;
    reader_open_text(&old, "", before);
    reader_open_text(&new, "", after);

    bool is_same = true;
    while (is_same && reader_next(&old)) {
        f.json.len = 0;
        f.copied = old.document.json.data;
        is_same = visit_objects(&old.document, forecast_pin, &f);
        copy_json_to(&f, old.document.json.data + old.document.json.len);
        is_same &= reader_next(&new) && text_equal(new.document.json, buffer_text(&f.json));
    }
    is_same &= f.count == 0 && !reader_next(&new);
    is_same &= reader_close_quietly(&old);
    is_same &= reader_close_quietly(&new);
    buffer_free(&f.json);
    return is_same;
}

const char *add_pins(struct text yaml, struct selector_edit *pins, size_t count, struct buffer *out)
{
    yaml_encoding_t encoding = YAML_UTF8_ENCODING;
    const char *obstacle = place_pins(yaml, pins, count, &encoding);
    if (obstacle)
        return obstacle;

    struct copy copy = {
        .yaml = yaml,
        .width = encoding == YAML_UTF8_ENCODING ? 1 : 2,
        .low_byte = encoding == YAML_UTF16BE_ENCODING,
        .line = 1,
        .line_end = "\n",
        .out = out,
    };
    write_pins(&copy, pins, count);
    if (out->failed)
        return no_memory;
    return differs_by_pins_alone(yaml, buffer_text(out), pins, count) ? NULL : means_more;
}
