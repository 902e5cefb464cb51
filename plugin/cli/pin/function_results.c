#include "cli/pin/function_results.h"

#include "cli/edit/block_yaml.h"
#include "cli/input/reader.h"

static void put_member(struct buffer *out, const char *key, struct text value)
{
    if (value.len == 0)
        return;
    buffer_put_separator(out);
    buffer_printf(out, "\"%s\":", key);
    buffer_put_quoted(out, value);
}

/* As an object with that one member; or nothing, if there is no result. */
static void put_results(struct buffer *out, const struct inventory *inventory)
{
    for (size_t i = 0; i < workload_count(inventory); i++) {
        const struct workload *workload = workload_at(inventory, i);
        if (!workload->caution)
            continue;
        buffer_puts(out, out->len == 0 ? "{\"results\":[{" : ",{");
        put_member(out, "message", text_of(workload->caution));
        put_member(out, "severity", text_of("warning"));
        buffer_puts(out, ",\"resourceRef\":{");
        put_member(out, "apiVersion", pooled_text(inventory, workload->api_version));
        put_member(out, "kind", pooled_text(inventory, workload->self.kind));
        put_member(out, "name", pooled_text(inventory, workload->self.name));
        put_member(out, "namespace", pooled_text(inventory, workload->namespace));
        buffer_puts(out, "}}");
    }
    buffer_puts(out, out->len > 0 ? "]}" : "");
}

static bool is_list_without_results(const struct document *document)
{
    struct source source;
    const struct span root = document_root(document);
    source_open(&source, root.data, root.len);
    const bool is_one =
        text_is(span_json(member_if_object(&source, root, "kind")), "\"ResourceList\"") &&
        !member_if_object(&source, root, "results").data;
    source_close(&source, NULL);
    return is_one;
}

static bool reads_as(struct text file, struct text json)
{
    struct reader reader;
    reader_open_text(&reader, "", file);
    const bool is_same =
        reader_next(&reader) && text_equal(reader.document.json, json) && !reader_next(&reader);
    return reader_close_quietly(&reader) && is_same;
}

static void append_results(struct buffer *file, const struct document *document,
                           struct text results, struct buffer *out)
{
    struct buffer expected = { 0 };
    buffer_append(&expected, document->json.data, document->json.len - strlen("}"));
    buffer_printf(&expected, ",%.*s", (int)results.len - 1, results.data + 1);
    if (document->is_yaml) {
        buffer_append(out, file->data, file->len);
        buffer_puts(out, file->data[file->len - 1] == '\n' ? "" : "\n");
        put_block_yaml(out, results, "\n");
    } else {
        buffer_append(out, expected.data, expected.len);
        buffer_putc(out, '\n');
    }
    if (!reads_as(buffer_text(out), buffer_text(&expected)))
        buffer_free(out);
    buffer_free(&expected);
}

void add_function_results(const struct inventory *inventory, struct buffer *file)
{
    struct buffer results = { 0 }, edited = { 0 };
    put_results(&results, inventory);
    if (results.len > 0) {
        struct reader reader;
        reader_open_text(&reader, "", buffer_text(file));
        if (reader_next(&reader) && is_list_without_results(&reader.document))
            append_results(file, &reader.document, buffer_text(&results), &edited);
        if (edited.len > 0 && reader_next(&reader))
            buffer_free(&edited);
        reader_close_quietly(&reader);
    }
    if (edited.len > 0) {
        buffer_free(file);
        *file = edited;
    }
    buffer_free(&results);
}
