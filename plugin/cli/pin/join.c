#include "cli/pin/join.h"

#include "cli/edit/block_yaml.h"
#include "cli/input/encoding.h"
#include "cli/input/reader.h"

static bool is_yaml(const struct input_file *file)
{
    struct reader reader;
    reader_open_text(&reader, "", buffer_text(&file->bytes));
    bool result = reader.document.is_yaml;
    reader_close_quietly(&reader);
    return result;
}

static void end_line(struct buffer *out)
{
    if (out->len > 0 && out->data[out->len - 1] != '\n')
        buffer_putc(out, '\n');
}

static void put_yaml(struct buffer *out, struct text bytes, bool is_first)
{
    struct buffer utf8 = { 0 };
    put_decoded(&utf8, bytes);
    if (!is_first && !text_starts_with(buffer_text(&utf8), "---"))
        buffer_puts(out, "---\n");
    buffer_append(out, utf8.data, utf8.len);
    buffer_free(&utf8);
}

/* YAML takes JSON as it stands, but for some escapes and characters. */
static bool is_also_yaml(struct text json)
{
    struct buffer document = { 0 };
    for (size_t i = 0; i < json.len; i++)
        if ((unsigned char)json.data[i] >= 0x7F ||
            (json.data[i] == '\\' && strchr("/u", json.data[i + 1])))
            return false;
    buffer_printf(&document, "---\n%.*s", TEXT_ARGS(json));
    struct reader reader;
    reader_open_text(&reader, "", buffer_text(&document));
    bool result = reader_next(&reader);
    reader_close_quietly(&reader);
    buffer_free(&document);
    return result;
}

static void put_json_as_yaml(struct buffer *out, struct text bytes)
{
    struct reader reader;
    for (reader_open_text(&reader, "", bytes); reader_next(&reader); end_line(out)) {
        struct text json = reader.document.json;
        buffer_puts(out, "---\n");
        if (is_also_yaml(json))
            buffer_append(out, json.data, json.len);
        else
            put_block_yaml(out, json, "\n");
    }
    reader_close_quietly(&reader);
}

void join_files(const struct input_file *files, size_t count, struct buffer *out)
{
    bool has_yaml = false;
    for (size_t i = 0; count > 1 && i < count; i++)
        has_yaml |= is_yaml(&files[i]);

    for (size_t i = 0; i < count; i++) {
        struct text bytes = buffer_text(&files[i].bytes);
        if (bytes.len == 0)
            continue;
        end_line(out);
        if (count == 1)
            buffer_append(out, bytes.data, bytes.len);
        else if (!has_yaml)
            put_decoded(out, bytes);
        else if (is_yaml(&files[i]))
            put_yaml(out, bytes, out->len == 0);
        else
            put_json_as_yaml(out, bytes);
    }
}
