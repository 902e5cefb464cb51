#include "cli/edit/lift.h"

#include "cli/input/pin_comment.h"
#include "common/labels.h"

/* ---- JSON ------------------------------------------------------------------------------------ */

/* Absent if the key is repeated. Sets whether the object has other members. */
static struct span sole_member(struct source *source, const char *object, const char *wanted,
                               bool *has_others)
{
    const char *end = source->json.data + source->json.len;
    struct scanner s;
    struct text key;
    struct span found = { 0 };
    size_t count = 0;
    *has_others = false;
    for (span_members(&s, source, (struct span){ object, (size_t)(end - object) });
         scan_member(&s, &key);) {
        const bool is_wanted = text_is(key, wanted);
        const struct span value = scan_span(&s);
        found = is_wanted ? value : found;
        count += is_wanted;
        *has_others |= !is_wanted;
    }
    return count == 1 ? found : (struct span){ 0 };
}

struct pin_site find_pin_site(struct source *source, const char *spec, struct selector selector)
{
    if (!selector.lifts_pin)
        return (struct pin_site){ 0 };
    bool has_others;
    struct pin_site site = { sole_member(source, spec, "nodeSelector", &has_others) };
    if (site.selector.data)
        site.value = sole_member(source, site.selector.data, ARCH_LABEL, &has_others);
    site.takes_selector = site.value.data && !has_others && !selector_key_set(selector);
    return site;
}

void lift_json(struct buffer *out, const char **copied, struct pin_site site,
               struct selector selector)
{
    const struct text successor = selector.values[SELECTS_ARCH];
    const struct span value = site.takes_selector ? site.selector : site.value;
    const size_t key_len =
        site.takes_selector ? strlen("\"nodeSelector\":") : strlen("\"" ARCH_LABEL "\":");
    buffer_append(out, *copied, (size_t)(value.data - *copied) - (successor.data ? 0 : key_len));
    *copied = value.data + value.len;
    if (successor.data)
        buffer_put_quoted(out, successor);
    else if (**copied == ',')
        ++*copied;
    else if (out->len > 0 && out->data[out->len - 1] == ',')
        out->len--;
}

/* ---- YAML ------------------------------------------------------------------------------------ */

#define BLANKS " \t"

/* Copies up to `start`, passes over the rest of that line, and returns the part of it after `end`. */
static struct text cut_line(struct buffer *out, struct yaml_cursor *cursor, yaml_mark_t start,
                            yaml_mark_t end)
{
    yaml_cursor_advance(cursor, start, out);
    yaml_cursor_advance(cursor, end, NULL);
    const size_t from = cursor->at;
    yaml_cursor_advance(cursor, end_of_line(end), NULL);
    return text_trim_start((struct text){ cursor->yaml.data + from, cursor->at - from }, BLANKS);
}

static struct text without_pin_comment(struct text rest)
{
    rest = text_trim_end(rest, BLANKS);
    rest.len -= rest.len >= strlen(PIN_COMMENT) ? strlen(PIN_COMMENT) : 0;
    return text_trim_end(rest, BLANKS);
}

/* A line that is left blank goes with the line end before it, which is how it was added. */
static void end_cut_line(struct buffer *out, struct text rest, ptrdiff_t *lines_added)
{
    buffer_append(out, rest.data, rest.len);
    out->len = text_trim_end(buffer_text(out), BLANKS).len;
    const size_t len = out->len;
    for (const char *end = "\n\r"; *end; end++)
        out->len -= out->len > 0 && out->data[out->len - 1] == *end;
    *lines_added -= out->len < len;
}

/* In flow style, a comma goes with it. */
static void cut_pin(struct buffer *out, struct yaml_cursor *cursor, const struct yaml_place *value,
                    ptrdiff_t *lines_added)
{
    struct text rest = without_pin_comment(cut_line(out, cursor, value[-1].start, value->end));
    if (text_starts_with(rest, ","))
        rest = text_trim_start(rest, "," BLANKS);
    else if (text_starts_with(rest, "}"))
        out->len = text_trim_end(buffer_text(out), "," BLANKS).len;
    end_cut_line(out, rest, lines_added);
}

static bool cut_flow_selector(struct buffer *out, struct yaml_cursor *cursor,
                              const struct yaml_place *selector, const struct yaml_place *value,
                              ptrdiff_t *lines_added)
{
    const struct text rest =
        without_pin_comment(cut_line(out, cursor, selector[-1].start, value->end));
    end_cut_line(out, text_trim_start(rest, ",}" BLANKS), lines_added);
    return selector[-1].start.line == value->end.line;
}

static void cut_block_key(struct buffer *out, struct yaml_cursor *cursor,
                          const struct yaml_place *key, ptrdiff_t *lines_added)
{
    end_cut_line(out, text_trim_start(cut_line(out, cursor, key->start, key->end), ":" BLANKS),
                 lines_added);
}

bool lift_yaml(struct buffer *out, struct yaml_cursor *cursor, const char *json,
               const struct buffer *places, struct pin_site site, struct selector selector,
               ptrdiff_t *lines_added)
{
    const struct yaml_place *mapping = place_of(places, (size_t)(site.selector.data - json)),
                            *value = place_of(places, (size_t)(site.value.data - json));
    if (!mapping || !value || value[-1].start.line != value->end.line)
        return false;

    if (selector.values[SELECTS_ARCH].data) {
        yaml_cursor_advance(cursor, value->start, out);
        yaml_cursor_advance(cursor, value->end, NULL);
        put_label_value(out, selector.values[SELECTS_ARCH]);
        return true;
    }
    if (site.takes_selector && mapping->form == FORM_FLOW_MAPPING)
        return cut_flow_selector(out, cursor, mapping, value, lines_added);
    if (site.takes_selector)
        cut_block_key(out, cursor, &mapping[-1], lines_added);
    cut_pin(out, cursor, value, lines_added);
    return true;
}
