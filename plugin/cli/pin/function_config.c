#include "cli/pin/function_config.h"

#include "cli/input/reader.h"
#include "cli/util/terminal.h"

/* The input does not choose the library or a file of settings, and a function's output is the list
 * that it was given. */
static bool is_forbidden(struct text key)
{
    return text_is(key, "plugin") || text_is(key, "config") || text_is(key, "output");
}

static void read_config(const struct settings_reading *reading, struct document *document,
                        struct source *source, struct span config)
{
    struct scanner s;
    struct text key;
    struct span value;
    for (span_members(&s, source, config); span_next_member(&s, &key, &value);)
        if (!text_is(key, "apiVersion") && !text_is(key, "kind") && !text_is(key, "metadata") &&
            !text_is(key, "spec"))
            source_fail(source, value.data, OSFILTER_ERROR_FIELD,
                        "expected the settings under spec");
    settings_read_keys(reading, document, source, span_member(source, config, "spec"));
}

static bool has_string(struct source *source, struct span object, const char *key,
                       const char *wanted)
{
    const struct span value = member_if_object(source, object, key);
    return value.data && value.data[0] == '"' && text_is(span_string(source, value), wanted);
}

static bool read_document(const struct settings_reading *reading, struct document *document)
{
    struct source source;
    const struct span root = document_root(document);
    source_open(&source, root.data, root.len);
    const struct span config = has_string(&source, root, "kind", "ResourceList")
                                   ? span_member(&source, root, "functionConfig")
                                   : (struct span){ 0 };
    const bool is_ours = has_string(&source, config, "apiVersion", "osfilter/v1");
    const bool is_pin = has_string(&source, config, "kind", "Pin");
    if (is_ours && is_pin)
        read_config(reading, document, &source, config);
    else if (is_ours || is_pin)
        source_fail(&source, config.data, OSFILTER_ERROR_KIND,
                    "expected apiVersion osfilter/v1 and kind Pin");
    else if (member_if_object(&source, config, "spec").data ||
             member_if_object(&source, config, "data").data)
        inform("%s:%zu: the functionConfig is not read, as it is no Pin of apiVersion osfilter/v1",
               document->file, document_line(document, config.data));
    return document_close_source(document, &source);
}

bool function_config_read(const struct walk *walk, const struct usage *usage,
                          struct settings *settings)
{
    const struct settings_reading reading = { settings, usage, is_forbidden };
    const struct input_file *file = BUFFER_ITEMS(&walk->files, struct input_file);
    if (BUFFER_COUNT(&walk->files, struct input_file) != 1)
        return true;
    /* A fault in the file itself is told when it is read for its workloads. */
    struct reader reader;
    reader_open_text(&reader, file_label(file->path), buffer_text(&file->bytes));
    bool is_fine = !reader_next(&reader) || read_document(&reading, &reader.document);
    reader_close_quietly(&reader);
    return is_fine;
}
