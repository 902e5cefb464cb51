#include "cli/input/document.h"

#include "cli/util/memory.h"
#include "cli/util/terminal.h"

static struct mark last_mark_before(const struct document *document, size_t offset)
{
    const struct mark *marks = BUFFER_ITEMS(&document->marks, struct mark);
    size_t low = 0, high = BUFFER_COUNT(&document->marks, struct mark);
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (marks[middle].offset <= offset)
            low = middle;
        else
            high = middle;
    }
    return marks[low];
}

size_t document_line(struct document *document, const char *at)
{
    size_t offset = (size_t)(at - document->json.data);
    if (document->is_yaml)
        return last_mark_before(document, offset).line;

    /* Counting on from the last answer, in either direction, keeps a long list linear. */
    struct mark *counted = &document->counted;
    const char *last = document->json.data + counted->offset;
    if (last < at)
        counted->line += text_count((struct text){ last, (size_t)(at - last) }, '\n');
    else
        counted->line -= text_count((struct text){ at, (size_t)(last - at) }, '\n');
    counted->offset = offset;
    return counted->line;
}

/* NOLINTNEXTLINE(misc-no-recursion): lists nest only a few deep */
static void put_item_path(struct buffer *out, const struct list_item *item)
{
    if (item->parent)
        put_item_path(out, item->parent);
    buffer_printf(out, "%s%s[%zu]", item->parent && item->key[0] ? "." : "", item->key,
                  item->index);
}

/* What stands where the syntax breaks may be part of any value, and a scalar under no key may be a
 * token's file or a .env. But for credentials, no field that we read holds a secret. */
static void hide_possible_secret(const struct document *document, osfilter_error *located)
{
    char *found = strstr(located->message, ", found ");
    if (!found)
        return;
    const char *value = found + strlen(", found ");
    const bool is_quoted = value[0] == '\'' || value[0] == '"' || value[0] == '-' ||
                           ascii_is_digit(value[0]) || text_starts_with(text_of(value), "byte ");
    const bool has_key = located->path[strspn(located->path, "[0123456789]")] != '\0';
    if (is_quoted &&
        (document->holds_credentials || located->status == OSFILTER_ERROR_SYNTAX || !has_key))
        *found = '\0';
}

void document_describe(struct document *document, const char *part, const osfilter_error *error,
                       struct buffer *out)
{
    memory_note(error->status);
    const char *at = part + error->offset;
    osfilter_error located = *error;
    struct span scope = document->item ? document->item->json : document_root(document);
    error_locate(&located, span_json(scope), (size_t)(at - scope.data));
    hide_possible_secret(document, &located);
    buffer_printf(out, "%s:%zu: ", document->file, document_line(document, at));
    if (document->item) {
        put_item_path(out, document->item);
        buffer_puts(out, !located.path[0] ? ": " : ascii_is_alnum(located.path[0]) ? "." : "");
    }
    error_describe(&located, out);

    /* YAML reads yes, on and 1.0 as something other than the text that was typed. */
    if (document->is_yaml && text_starts_with(text_of(error->message), "expected a string") &&
        *at != '{' && *at != '[')
        buffer_puts(out, " (quote it)");
}

bool document_complain(struct document *document, const char *part, const osfilter_error *error)
{
    struct buffer message = { 0 };
    document_describe(document, part, error, &message);
    complain("%s", buffer_string(&message));
    buffer_free(&message);
    return false;
}

bool document_recover(struct document *document, struct source *source)
{
    if (source_ok(source))
        return true;
    osfilter_error error = source_recover(source);
    return document_complain(document, source->json.data, &error);
}

bool document_close_source(struct document *document, struct source *source)
{
    osfilter_error error;
    return source_close(source, &error) == OSFILTER_OK ||
           document_complain(document, source->json.data, &error);
}
