#include "cli/edit/edit.h"

#include "cli/edit/block_yaml.h"
#include "cli/edit/lift.h"
#include "cli/edit/patch_damage.h"
#include "cli/edit/splice.h"
#include "cli/input/encoding.h"
#include "cli/input/objects.h"
#include "cli/input/pin_comment.h"
#include "cli/input/reader.h"

static const char is_shared[] =
    "a pod's spec or nodeSelector is shared through anchors, aliases or "
    "merge keys, or has a form that cannot be edited; add the selector by hand";
static const char has_shared_pin[] =
    "a pod's pin is shared through anchors, aliases or merge keys, or has a form that cannot be "
    "edited; take it out by hand";
static const char has_empty_os[] =
    "a nodeSelector has an empty OS label; write linux or windows there";
static const char has_empty_architecture[] =
    "a nodeSelector has an empty architecture label; write its value there";
static const char is_encrypted[] = "it is encrypted with sops, which refuses a file that was "
                                   "edited; change the selector with 'sops edit'";
static const char has_directives[] = "its comments are a template's directives, as for ytt; render "
                                     "it, and pipe the result through 'osfilter pin'";
static const char has_changed[] = "it changed while it was being checked";

struct editor {
    enum edit_mode mode;
    struct reader reader;
    struct buffer places;      /* of the current document */
    struct yaml_cursor cursor; /* at the end of what has been written, in JSON too */
    struct buffer *out;

    /* The current document's. */
    struct selector_edit *edits;
    struct selector_edit *edits_end;
    struct buffer expected; /* the JSON that it should turn into */
    struct buffer edited;
};

/* ytt's "#@ if", or Helm's or Jinja's "# {{ if }}": lines that we add could land in a branch. */
static bool has_template_comments(struct text yaml)
{
    const char *end = yaml.data + yaml.len;
    for (const char *at = yaml.data; (at = memchr(at, '#', (size_t)(end - at))); at++) {
        struct text rest = { at + 1, (size_t)(end - at) - 1 };
        if (at > yaml.data && at[-1] > ' ' && at[-1] <= '~')
            continue;
        if (text_starts_with(rest, "@"))
            return true;
        rest = text_trim_start(rest, " ");
        if (text_starts_with(rest, "{{") || text_starts_with(rest, "{%"))
            return true;
    }
    return false;
}

static void refuse(struct selector_edit *edit, const struct selector_edit *end,
                   const char *obstacle)
{
    for (; edit < end; edit++) {
        edit->obstacle = edit->obstacle ? edit->obstacle : obstacle;
        edit->lines_added = 0;
    }
}

/* Why the edit does not suit the JSON that it is about; or NULL. */
static const char *obstacle_at(struct document *document, struct source *source,
                               struct selector selector, struct selector_site site,
                               struct pin_site pin)
{
    const unsigned clashes = site.keys & selector_key_set(new_keys_of(selector));
    if (clashes)
        return clashes & 1U << SELECTS_OS ? has_empty_os : has_empty_architecture;
    if (selector.lifts_pin && !pin.value.data)
        return has_shared_pin;
    if (selector.lifts_pin && !marked_pin_in(document, source, pin.selector).data)
        return has_changed;
    return source_ok(source) ? NULL : has_changed;
}

static void edit_json(struct buffer *out, const char **copied, struct selector selector,
                      struct selector_site site, struct pin_site pin)
{
    if (selector_key_set(new_keys_of(selector)))
        splice_json(out, copied, site, new_keys_of(selector));
    if (pin.value.data)
        lift_json(out, copied, pin, selector);
}

static bool edit_yaml(struct editor *e, struct yaml_cursor *cursor, struct selector_edit *edit,
                      struct selector_site site, struct pin_site pin)
{
    const char *json = e->reader.document.json.data;
    const struct selector added = new_keys_of(edit->selector);
    return (!selector_key_set(added) ||
            splice_yaml(&e->edited, cursor, json, &e->places, site, added, e->mode == EDIT_IN_PLACE,
                        &edit->lines_added)) &&
           (!pin.value.data || lift_yaml(&e->edited, cursor, json, &e->places, pin, edit->selector,
                                         &edit->lines_added));
}

/* Fills `expected` and, for YAML, `edited`. Returns whether each edit had a place in the YAML. */
static bool splice_document(struct editor *e, struct source *source)
{
    struct document *document = &e->reader.document;
    const char *json = document->json.data, *copied = json;
    struct yaml_cursor cursor = e->cursor;
    bool is_placed = document->is_yaml;
    e->expected.len = e->edited.len = 0;
    for (struct selector_edit *edit = e->edits; edit < e->edits_end; edit++) {
        if (edit->spec_offset >= document->json.len || json + edit->spec_offset < copied ||
            json[edit->spec_offset] != '{') {
            edit->obstacle = has_changed;
            continue;
        }
        const struct selector_site site = find_selector_site(source, json + edit->spec_offset);
        const struct pin_site pin = find_pin_site(source, site.spec, edit->selector);
        edit->obstacle = obstacle_at(document, source, edit->selector, site, pin);
        if (edit->obstacle)
            continue;
        edit_json(&e->expected, &copied, edit->selector, site, pin);
        is_placed = is_placed && edit_yaml(e, &cursor, edit, site, pin);
    }
    buffer_append(&e->expected, copied, document->json.len - (size_t)(copied - json));
    if (is_placed)
        yaml_cursor_advance(&cursor, e->reader.yaml.end, &e->edited);
    return is_placed;
}

/* Whether `edited` is one document that means `expected`. One that was written anew has lost its
 * repeated keys, and is compared in that form. */
static bool reads_as_expected(struct editor *e, bool was_rewritten)
{
    struct buffer wanted = { 0 }, found = { 0 };
    struct reader reader;
    reader_open_text(&reader, "", buffer_text(&e->edited));
    bool is_same = !e->places.failed && reader_next(&reader);
    if (is_same && was_rewritten) {
        put_block_yaml(&wanted, buffer_text(&e->expected), "\n");
        put_block_yaml(&found, reader.document.json, "\n");
        is_same = text_equal(buffer_text(&wanted), buffer_text(&found));
    } else if (is_same) {
        is_same = text_equal(buffer_text(&e->expected), reader.document.json);
    }
    is_same = is_same && !reader_next(&reader);
    buffer_free(&wanted);
    buffer_free(&found);
    return reader_close_quietly(&reader) && is_same;
}

/* Keeps what stands before the document's first value, such as Helm's comment. */
static bool rewrite_document(struct editor *e, struct text original)
{
    /* kubectl decodes such a scalar, and our reader does not. */
    if (text_contains_any_case(original, "!!binary"))
        return false;
    struct yaml_cursor cursor = e->cursor;
    e->edited.len = 0;
    yaml_cursor_advance(&cursor, BUFFER_ITEMS(&e->places, struct yaml_place)->start, &e->edited);
    buffer_puts(&e->edited, cursor.column > 0 ? cursor.line_end : "");
    put_block_yaml(&e->edited, buffer_text(&e->expected), cursor.line_end);
    return reads_as_expected(e, true);
}

/* `original` is its text, from the end of the one before. Returns what to write for that. */
static struct text edit_document(struct editor *e, struct text original)
{
    const struct document *document = &e->reader.document;
    const char *obstacle = NULL;
    struct source source;
    source_open(&source, document->json.data, document->json.len);
    bool is_placed = splice_document(e, &source);
    if (member_if_object(&source, document_root(document), "sops").data)
        obstacle = is_encrypted;
    else if (document->is_yaml && has_template_comments(original))
        obstacle = has_directives;
    else if (document->is_yaml && !(is_placed && reads_as_expected(e, false)) &&
             !(e->mode != EDIT_IN_PLACE && rewrite_document(e, original)))
        obstacle = e->edits->selector.lifts_pin ? has_shared_pin : is_shared;
    source_close(&source, NULL);

    if (obstacle)
        refuse(e->edits, e->edits_end, obstacle);
    else if (e->mode == EDIT_AS_PATCH)
        refuse_damaging_patches(&e->reader.document, &e->places, e->cursor, e->edits, e->edits_end);
    return obstacle ? original : buffer_text(document->is_yaml ? &e->edited : &e->expected);
}

static void copy_document(struct editor *e)
{
    const struct document *document = &e->reader.document;
    struct text file = e->cursor.yaml;
    struct yaml_cursor end = e->cursor;
    size_t start = end.at;
    if (document->is_yaml) {
        yaml_cursor_advance(&end, e->reader.yaml.end, NULL);
    } else {
        /* Only white space and nulls come before it. */
        start += strspn(file.data + start, "null \t\r\n");
        buffer_append(e->out, file.data + end.at, start - end.at);
        end.at = start + document->json.len;
    }
    struct text text = { file.data + start, end.at - start };
    if (e->edits < e->edits_end)
        text = edit_document(e, text);
    buffer_append(e->out, text.data, text.len);
    e->cursor = end;
}

static void edit_utf8(struct text file, struct selector_edit *edits, size_t count,
                      enum edit_mode mode, struct buffer *out)
{
    struct selector_edit *end = edits + count;
    struct editor e = { mode, .cursor = yaml_cursor_over(file), .out = out, .edits = edits };
    reader_open_text(&e.reader, "", file);
    e.reader.yaml.places = &e.places;
    yaml_cursor_advance(&e.cursor, (yaml_mark_t){ 0 }, out); /* past a byte-order mark */
    /* A directive in one document may enclose, or match, the next. */
    if (mode == EDIT_IN_PLACE && has_template_comments(file))
        refuse(edits, end, has_directives);

    for (; e.edits < end && !e.edits->obstacle && reader_next(&e.reader); e.edits = e.edits_end) {
        e.edits_end = e.edits;
        while (e.edits_end < end && e.edits_end->document == e.reader.document.number)
            e.edits_end++;
        copy_document(&e);
    }
    refuse(e.edits, end, has_changed);
    buffer_append(out, file.data + e.cursor.at, file.len - e.cursor.at);

    reader_close_quietly(&e.reader);
    buffer_free(&e.places);
    buffer_free(&e.expected);
    buffer_free(&e.edited);
}

void edit_selectors(struct text file, struct selector_edit *edits, size_t count,
                    enum edit_mode mode, struct buffer *out)
{
    const char *encoding = encoding_of(file);
    struct buffer before = { 0 }, after = { 0 };
    put_recoded(&before, file, encoding, UTF8);
    edit_utf8(buffer_text(&before), edits, count, mode, &after);
    put_recoded(out, buffer_text(&after), UTF8, encoding);
    buffer_free(&before);
    buffer_free(&after);
}

bool put_mended_pod(struct text pod, struct selector selector, struct buffer *out)
{
    struct source source;
    source_open(&source, pod.data, pod.len);
    struct span spec = span_member(&source, (struct span){ pod.data, pod.len }, "spec");
    const char *copied = pod.data;
    struct pin_site pin = { 0 };
    if (spec.data) {
        pin = find_pin_site(&source, spec.data, selector);
        edit_json(out, &copied, selector, find_selector_site(&source, spec.data), pin);
    }
    buffer_append(out, copied, pod.len - (size_t)(copied - pod.data));
    source_close(&source, NULL);
    return !pin.takes_selector;
}
