#include "cli/edit/splice.h"

#include <stdlib.h>

#include "cli/input/encoding.h"
#include "cli/input/pin_comment.h"
#include "common/unicode.h"

/* ---- JSON ------------------------------------------------------------------------------------ */

/* The value of the last such key, which may be null. */
static const char *find_member(struct source *source, const char *object, const char *wanted)
{
    const char *found = NULL, *end = source->json.data + source->json.len;
    struct scanner s;
    struct text key;
    span_members(&s, source, (struct span){ object, (size_t)(end - object) });
    for (; scan_member(&s, &key); scan_skip(&s))
        if (text_is(key, wanted))
            found = scan_position(&s);
    return found;
}

struct selector_site find_selector_site(struct source *source, const char *spec)
{
    struct selector_site site = { spec, find_member(source, spec, "nodeSelector") };
    for (unsigned key = 0; site.selector && key < SELECTOR_KEYS; key++)
        site.keys |= find_member(source, site.selector, selector_keys[key]) ? 1U << key : 0;
    return site;
}

static bool is_empty_object(const char *object)
{
    return object[1 + strspn(object + 1, WHITE_SPACE)] == '}';
}

/* In flow style, with `quote` around each string. */
static void put_flow_selector(struct buffer *out, struct selector_site site,
                              struct selector selector, const char *quote, const char *space)
{
    bool needs_braces = !site.selector || site.selector[0] != '{';
    if (!site.selector)
        buffer_printf(out, "%snodeSelector%s:%s", quote, quote, space);
    buffer_puts(out, needs_braces ? "{" : "");
    for (size_t key = 0, count = 0; key < SELECTOR_KEYS; key++) {
        const struct text value = selector.values[key];
        if (!value.data)
            continue;
        const char *value_quote = quote[0] ? quote : yaml_quote_for(value);
        if (count++ > 0)
            buffer_printf(out, ",%s", space);
        buffer_printf(out, "%s%s%s:%s%s%.*s%s", quote, selector_keys[key], quote, space,
                      value_quote, TEXT_ARGS(value), value_quote);
    }
    buffer_puts(out, needs_braces ? "}" : "");
    if (!site.selector || (!needs_braces && !is_empty_object(site.selector)))
        buffer_printf(out, ",%s", space);
}

void splice_json(struct buffer *out, const char **copied, struct selector_site site,
                 struct selector selector)
{
    const char *value = site.selector ? site.selector : site.spec;
    bool is_null = value[0] != '{';
    buffer_append(out, *copied, (size_t)(value - *copied) + !is_null);
    put_flow_selector(out, site, selector, "\"", "");
    *copied = value + (is_null ? strlen("null") : 1);
}

/* ---- The cursor ------------------------------------------------------------------------------ */

struct yaml_cursor yaml_cursor_over(struct text yaml)
{
    return (struct yaml_cursor){ yaml, .line_end = "\n" };
}

/* YAML 1.1 has three more than editors do. */
static const char *line_end_at(struct text rest)
{
    static const char *const ends[] = { "\n", "\r\n", "\r", "\xC2\x85", "\u2028", "\u2029" };

    if (rest.data[0] >= ' ' && rest.data[0] <= '~')
        return NULL;
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        if (text_starts_with(rest, ends[i]))
            return ends[i];
    return NULL;
}

void yaml_cursor_advance(struct yaml_cursor *cursor, yaml_mark_t mark, struct buffer *out)
{
    struct text yaml = cursor->yaml;
    size_t start = cursor->at;
    if (start == 0 && text_starts_with(yaml, UTF8_BYTE_ORDER_MARK))
        cursor->at = strlen(UTF8_BYTE_ORDER_MARK);

    while (cursor->at < yaml.len && cursor->line <= mark.line) {
        const char *end =
            line_end_at((struct text){ yaml.data + cursor->at, yaml.len - cursor->at });
        if (end && (end[0] == '\n' || end[0] == '\r'))
            cursor->line_end = end;
        if (cursor->line == mark.line && (end || cursor->column >= mark.column))
            break;
        cursor->line += end != NULL;
        cursor->column = end ? 0 : cursor->column + 1;
        cursor->at += end ? strlen(end) : 1;
        while (cursor->at < yaml.len && utf8_is_continuation(yaml.data[cursor->at]))
            cursor->at++;
    }
    if (out)
        buffer_append(out, yaml.data + start, cursor->at - start);
}

/* ---- YAML ------------------------------------------------------------------------------------ */

static int by_offset(const void *offset, const void *place)
{
    size_t wanted = *(const size_t *)offset, found = ((const struct yaml_place *)place)->offset;
    return (wanted > found) - (wanted < found);
}

const struct yaml_place *place_of(const struct buffer *places, size_t offset)
{
    const struct yaml_place *place =
        bsearch(&offset, places->data, BUFFER_COUNT(places, struct yaml_place),
                sizeof(struct yaml_place), by_offset);
    return place && place->form != FORM_ALIAS ? place : NULL;
}

static void put_key(struct buffer *out, const struct yaml_cursor *cursor, size_t indent,
                    const char *key)
{
    buffer_printf(out, "%s%*s%s:", cursor->line_end, (int)indent, "", key);
}

static bool is_at_line_end(struct text rest)
{
    return rest.len == 0 || line_end_at(rest);
}

bool splice_yaml(struct buffer *out, struct yaml_cursor *cursor, const char *json,
                 const struct buffer *places, struct selector_site site, struct selector selector,
                 bool marks_pin, ptrdiff_t *lines_added)
{
    const struct yaml_place *spec = place_of(places, (size_t)(site.spec - json));
    const struct yaml_place *value =
        site.selector ? place_of(places, (size_t)(site.selector - json)) : spec;
    if (!spec || !value)
        return false;

    bool is_blank = value->form == FORM_OTHER && value->start.index == value->end.index;
    if (value->form == FORM_BLOCK_MAPPING || (is_blank && spec->form == FORM_BLOCK_MAPPING)) {
        /* Right under the key, which parts no comment from what it describes. */
        size_t outer = spec[-1].start.column, inner = spec[1].start.column;
        size_t indent = inner + (inner > outer ? inner - outer : 2);
        yaml_cursor_advance(cursor, end_of_line(value[-1].start), out);
        if (!site.selector)
            put_key(out, cursor, inner, "nodeSelector");
        *lines_added = !site.selector;
        for (size_t key = 0; key < SELECTOR_KEYS; key++) {
            if (!selector.values[key].data)
                continue;
            put_key(out, cursor, site.selector && !is_blank ? value[1].start.column : indent,
                    selector_keys[key]);
            buffer_putc(out, ' ');
            put_label_value(out, selector.values[key]);
            buffer_puts(out, marks_pin && key == SELECTS_ARCH ? " " PIN_COMMENT : "");
            ++*lines_added;
        }
        return true;
    }

    /* After the opening brace, or in place of a null. Quoted keys may be JSON's. */
    yaml_cursor_advance(cursor, value->form == FORM_FLOW_MAPPING ? value->end : value->start, out);
    yaml_cursor_advance(cursor, value->end, NULL);
    put_flow_selector(out, site, selector, spec[1].form == FORM_QUOTED ? "\"" : "", " ");
    const struct text rest = { cursor->yaml.data + cursor->at, cursor->yaml.len - cursor->at };
    if (is_at_line_end(rest))
        out->len = text_trim_end(buffer_text(out), " ").len;
    /* A spec in flow style may share its line with other pods, or be JSON, which has no comments. */
    const bool may_mark =
        spec->form == FORM_BLOCK_MAPPING ||
        (spec[1].form != FORM_QUOTED && is_at_line_end(text_trim_start(rest, "}, ")));
    if (marks_pin && selector.values[SELECTS_ARCH].data && may_mark) {
        yaml_cursor_advance(cursor, end_of_line(value->end), out);
        buffer_puts(out, " " PIN_COMMENT);
    }
    return true;
}
