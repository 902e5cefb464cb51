#include "cli/input/reader.h"

#include <errno.h>

#include "cli/input/encoding.h"
#include "cli/input/objects.h"
#include "cli/util/terminal.h"

static const char fence_hint[] = " (remove the Markdown fence)";

const char *file_label(const char *path)
{
    return strcmp(path, "-") == 0 ? "<stdin>" : path;
}

static bool has_problem(const struct reader *reader)
{
    return reader->problem.len > 0 || reader->problem.failed;
}

static bool fail(struct reader *reader, int cause)
{
    buffer_printf(&reader->problem, "%s: %s", reader->document.file, strerror(cause));
    return false;
}

static struct text unused(const struct reader *reader)
{
    return (struct text){ buffer_text(&reader->pending).data + reader->used,
                          reader->pending.len - reader->used };
}

/* Reads at least as much again as is waiting, so that retries on a long document add up to little.
 * False if nothing came. */
static bool read_more(struct reader *reader)
{
    enum {
        SMALLEST_READ = 64 << 10,
        KEPT = 32 << 10, /* for hint_at_typo(); libyaml reads less far ahead than this */
    };

    struct buffer *pending = &reader->pending;
    const size_t kept = reader->document.is_yaml ? KEPT : 0;
    size_t forgotten = reader->used > kept ? reader->used - kept : 0;
    buffer_consume(pending, forgotten);
    reader->used -= forgotten;
    size_t wanted = pending->len > SMALLEST_READ ? pending->len : SMALLEST_READ;
    if (!buffer_reserve(pending, wanted))
        return fail(reader, ENOMEM);
    size_t len = fread(pending->data + pending->len, 1, wanted, reader->file);
    if (ferror(reader->file))
        return fail(reader, errno);
    pending->len += len;
    return len > 0;
}

static size_t count_leading_blanks(struct text text)
{
    return text.len - text_trim_start(text, WHITE_SPACE).len;
}

/* Reads on until something other than white space waits. False if the file has no more. */
static bool find_content(struct reader *reader)
{
    while (count_leading_blanks(unused(reader)) == unused(reader).len)
        if (!read_more(reader))
            return false;
    return true;
}

static void use(struct reader *reader, size_t len)
{
    reader->line += text_count((struct text){ unused(reader).data, len }, '\n');
    reader->used += len;
}

static void mark_current_line(struct reader *reader)
{
    const size_t line = reader->yaml.parser.mark.line + 1;
    if (!buffer_append(&reader->document.marked_lines, &line, sizeof line))
        fail(reader, ENOMEM);
}

static int feed_yaml(void *context, unsigned char *out, size_t room, size_t *len)
{
    struct reader *reader = context;
    if (unused(reader).len < YAML_FEED_LOOKAHEAD && !feof(reader->file))
        read_more(reader);
    const struct text given = { reader->pending.data, reader->used }, waiting = unused(reader);
    if (yaml_feed_is_at_marked_pin(&reader->feed, given, waiting))
        mark_current_line(reader);
    *len = yaml_feed_next(&reader->feed, waiting, reader->line, room);
    memcpy(out, waiting.data, *len);
    use(reader, *len);
    return !has_problem(reader);
}

/* YAML may open with a brace too, but no JSON has a bare key or a document marker. */
static bool opens_as_json(struct text text)
{
    const char *at = text.data + count_leading_blanks(text), *end = text.data + text.len;
    if (*at != '{' && *at != '[')
        return false;
    const char *next =
        at + 1 + count_leading_blanks((struct text){ at + 1, (size_t)(end - at) - 1 });
    bool has_bare_key = *at == '{' && next < end && ascii_is_alnum(*next);
    return !has_bare_key && !memmem(text.data, text.len, "\n---", strlen("\n---"));
}

/* UTF-16 is decoded in one piece. If it is broken it stays, and libyaml says on which line. */
static void decode(struct reader *reader)
{
    if (strcmp(encoding_of(unused(reader)), UTF8) == 0) {
        if (text_starts_with(unused(reader), UTF8_BYTE_ORDER_MARK))
            buffer_consume(&reader->pending, strlen(UTF8_BYTE_ORDER_MARK));
        return;
    }
    while (!feof(reader->file) && read_more(reader))
        continue;
    struct buffer decoded = { 0 };
    put_decoded(&decoded, unused(reader));
    if (decoded.failed) {
        buffer_free(&decoded);
    } else {
        buffer_free(&reader->pending);
        reader->pending = decoded;
    }
}

static void start(struct reader *reader, const char *label, FILE *file)
{
    *reader = (struct reader){ .document = { .file = label }, .file = file, .line = 1 };
    if (!reader->file) {
        fail(reader, errno);
        return;
    }
    read_more(reader);
    decode(reader);
    if (has_problem(reader) || !find_content(reader))
        return;
    reader->document.is_yaml = !opens_as_json(unused(reader));
    if (reader->document.is_yaml && !yaml_reader_open(&reader->yaml, feed_yaml, reader))
        fail(reader, ENOMEM);
}

static FILE *open_input(const char *path)
{
    return strcmp(path, "-") == 0 ? stdin : fopen(path, "rbe");
}

void reader_open(struct reader *reader, const char *path)
{
    start(reader, file_label(path), open_input(path));
}

void reader_open_text(struct reader *reader, const char *label, struct text text)
{
    start(reader, label, fmemopen((void *)text.data, text.len, "rb"));
}

/* A string with no colon after it may be a value that has lost its key, so it stays out of the path. */
static osfilter_error without_doubtful_key(struct text json, osfilter_error error)
{
    const char *quote = memrchr(json.data, '"', error.offset);
    if (quote && text_starts_with(text_of(error.message), "expected ':'"))
        error.offset = (size_t)(quote - json.data);
    return error;
}

static void describe_json_fault(struct reader *reader, const osfilter_error *error)
{
    struct text json = reader->document.json;
    const osfilter_error told = without_doubtful_key(json, *error);
    document_describe(&reader->document, json.data, &told, &reader->problem);
    if (error->status != OSFILTER_ERROR_SYNTAX || error->offset >= json.len)
        return;
    const char *at = json.data + error->offset;
    reader->met_template = error->offset > 0 && at[0] == '{' && at[-1] == '{';
    if (at[0] == '`')
        buffer_puts(&reader->problem, fence_hint);
    else if (!reader->met_template)
        buffer_puts(&reader->problem,
                    " (a file that opens with { or [ is read as JSON; open YAML with ---)");
}

static bool next_item(struct reader *reader)
{
    struct document *document = &reader->document;
    struct long_list *list = &reader->list;
    enum list_step step;
    while ((step = long_list_next(list, unused(reader))) == LIST_NEEDS_MORE && read_more(reader))
        continue;
    if (step != LIST_HAS_ITEM)
        return false;
    document->json = span_json(list->item.json);
    document->item = &list->item;
    document->part = (struct list_part){ list->len - document->json.len,
                                         kind_of_items(buffer_text(&list->kind)), list->outline };
    use(reader, (size_t)(document->json.data - unused(reader).data));
    document->counted = (struct mark){ 0, reader->line };
    use(reader, document->json.len);
    return true;
}

/* What follows keeps its lines, its paths and its offsets. */
static bool rejoin_list(struct reader *reader)
{
    struct buffer rest = { 0 };
    long_list_put_taken(&reader->list, &rest);
    reader->document.part = (struct list_part){ reader->list.len - rest.len };
    reader->line -= text_count(buffer_text(&rest), '\n');
    buffer_append(&rest, unused(reader).data, unused(reader).len);
    buffer_free(&reader->pending);
    reader->pending = rest;
    reader->used = 0;
    reader->document.item = NULL;
    long_list_close(&reader->list);
    return !has_problem(reader) && (!rest.failed || fail(reader, ENOMEM));
}

/* Opens the list that waits, if it is a long one. */
static bool split_list(struct reader *reader)
{
    enum {
        LONGEST_WHOLE_LIST = 256 << 10
    };

    if (unused(reader).len >= LONGEST_WHOLE_LIST)
        use(reader, long_list_open(&reader->list, unused(reader)));
    return reader->list.head.len > 0;
}

/* False too if it has opened a long list. */
static bool next_whole_json(struct reader *reader, bool may_split)
{
    struct document *document = &reader->document;
    if (!find_content(reader))
        return false;
    use(reader, count_leading_blanks(unused(reader)));
    document->counted = (struct mark){ 0, reader->line };

    osfilter_error error;
    size_t len;
    do {
        bool is_final = feof(reader->file);
        len = span_measure_first(unused(reader), is_final, &error);
        /* A number may go on in the next read. */
        if (len > 0 && (is_final || len < unused(reader).len))
            break;
        if (error.status == OSFILTER_OK && may_split && split_list(reader))
            return false;
        if (error.status == OSFILTER_OK)
            read_more(reader);
    } while (error.status == OSFILTER_OK && !has_problem(reader));
    if (has_problem(reader))
        return false;

    document->json = unused(reader);
    if (error.status != OSFILTER_OK) {
        describe_json_fault(reader, &error);
        return false;
    }
    use(reader, len);
    document->json = text_trim_end((struct text){ document->json.data, len }, WHITE_SPACE);
    return true;
}

static bool next_json(struct reader *reader)
{
    reader->document.part = (struct list_part){ 0 };
    if (reader->list.head.len == 0 && next_whole_json(reader, reader->splits_lists))
        return true;
    return reader->list.head.len > 0 &&
           (next_item(reader) || (rejoin_list(reader) && next_whole_json(reader, false)));
}

/* A line that libyaml has been given; empty if it is no longer at hand. */
static struct text recent_line(const struct reader *reader, size_t number)
{
    const char *start = reader->pending.data, *end = start + reader->used;
    for (size_t line = reader->line; line >= number; line--) {
        const char *feed = memrchr(start, '\n', (size_t)(end - start));
        const char *first = feed ? feed + 1 : start;
        if (line == number)
            return (struct text){ first, (size_t)(end - first) };
        if (!feed)
            break;
        end = feed;
    }
    return text_of("");
}

/* Whether `sign` stands on a line that the fault names, or up to `reach` lines before one. */
static bool is_near_fault(const struct reader *reader, const char *sign, size_t reach)
{
    size_t lines[2];
    yaml_reader_fault_lines(&reader->yaml, lines);
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        for (size_t back = 0; back <= reach && back < lines[i]; back++)
            if (text_contains_any_case(recent_line(reader, lines[i] - back), sign))
                return true;
    return false;
}

/* libyaml says what it expected, which is seldom what went wrong. */
static void hint_at_typo(struct reader *reader)
{
    reader->met_template = is_near_fault(reader, "{{", 0);
    if (reader->met_template)
        return;
    if (is_near_fault(reader, ":\u00A0", 1))
        buffer_puts(&reader->problem, " (a no-break space follows a colon: type a plain one)");
    else if (is_near_fault(reader, "\uFEFF", 1))
        buffer_puts(&reader->problem, " (a byte-order mark stands inside the file, as when files "
                                      "are joined: remove it, or give them one by one)");
    else if (is_near_fault(reader, "```", 1) || is_near_fault(reader, "~~~", 1))
        buffer_puts(&reader->problem, fence_hint);
    else if (is_near_fault(reader, "// ", 2))
        buffer_puts(&reader->problem, " (neither JSON nor YAML has // comments)");
}

static bool next_yaml(struct reader *reader)
{
    if (yaml_reader_next(&reader->yaml, &reader->document)) {
        reader->document.template =
            yaml_feed_template(&reader->feed, &reader->yaml, &reader->document);
        return true;
    }
    if (!has_problem(reader)) {
        yaml_reader_describe_fault(&reader->yaml, reader->document.file, &reader->problem);
        hint_at_typo(reader);
    }
    return false;
}

bool reader_next(struct reader *reader)
{
    if (has_problem(reader))
        return false;
    const bool is_within_list = reader->list.head.len > 0;
    while (reader->document.is_yaml ? next_yaml(reader) : next_json(reader)) {
        if (!text_is(reader->document.json, "null")) {
            reader->document.number += !is_within_list;
            return true;
        }
    }
    if (reader->met_template)
        buffer_puts(&reader->problem, " (found {{ }}: an unrendered template must be "
                                      "rendered first, as with 'helm template')");
    return false;
}

bool reader_close(struct reader *reader)
{
    if (has_problem(reader))
        complain("%s", buffer_string(&reader->problem));
    return reader_close_quietly(reader);
}

bool reader_close_quietly(struct reader *reader)
{
    bool is_fine = !has_problem(reader);
    if (reader->file && reader->file != stdin)
        fclose(reader->file);
    yaml_reader_close(&reader->yaml);
    yaml_feed_free(&reader->feed);
    long_list_close(&reader->list);
    buffer_free(&reader->document.marks);
    buffer_free(&reader->document.marked_lines);
    buffer_free(&reader->pending);
    buffer_free(&reader->problem);
    return is_fine;
}

bool read_documents(const char *path, bool (*visit)(struct document *, void *), void *context)
{
    struct reader reader;
    bool is_fine = true;
    for (reader_open(&reader, path); is_fine && reader_next(&reader);)
        is_fine = visit(&reader.document, context);
    return reader_close(&reader) && is_fine;
}

bool read_bytes(const char *path, struct buffer *out)
{
    FILE *file = open_input(path);
    if (!file)
        return false;
    while (!feof(file) && !ferror(file) && buffer_reserve(out, BUFSIZ))
        out->len += fread(out->data + out->len, 1, out->capacity - out->len, file);
    int cause = ferror(file) ? errno : out->failed ? ENOMEM : 0;
    if (file != stdin)
        fclose(file);
    errno = cause;
    return cause == 0;
}
