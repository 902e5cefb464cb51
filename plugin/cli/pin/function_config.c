#include "cli/pin/function_config.h"

#include "cli/input/reader.h"
#include "cli/util/terminal.h"

/* The input does not choose the library, and a function's output is the list that it was given. */
static bool is_setting(const struct flag *flag)
{
    return strcmp(flag->name, "plugin") != 0 && strcmp(flag->name, "output") != 0;
}

static const struct flag *find_setting(const struct usage *usage, struct text key)
{
    for (size_t i = 0; i < COUNT_OF(usage->flags); i++)
        for (const struct flag *flag = usage->flags[i]; flag && flag->name; flag++)
            if (text_is(key, flag->name) && is_setting(flag))
                return flag;
    return NULL;
}

static void add_value(struct source *source, const struct flag *flag, struct span value,
                      struct buffer *arguments)
{
    const struct text text = span_string(source, value);
    if (text.len > 0 && memchr(text.data, '\0', text.len))
        source_fail_type(source, value, "a word");
    buffer_printf(arguments, "--%s=%.*s%c", flag->name, TEXT_ARGS(text), '\0');
}

static void add_setting(struct source *source, const struct flag *flag, struct span value,
                        struct buffer *arguments)
{
    struct scanner s;
    if (!flag) {
        source_fail(source, value.data, OSFILTER_ERROR_FIELD,
                    "expected one of pin's flags, such as default-os or platforms");
    } else if (!flag->value) {
        if (span_is_true(source, value))
            buffer_printf(arguments, "--%s%c", flag->name, '\0');
    } else if (flag->strings && value.data[0] == '[') {
        for (span_elements(&s, source, value); span_next_element(&s, &value);)
            add_value(source, flag, value, arguments);
    } else {
        add_value(source, flag, value, arguments);
    }
}

static void read_config(struct source *source, struct span config, const struct usage *usage,
                        struct buffer *arguments)
{
    struct scanner s;
    struct text key;
    struct span value;
    for (span_members(&s, source, config); span_next_member(&s, &key, &value);)
        if (!text_is(key, "apiVersion") && !text_is(key, "kind") && !text_is(key, "metadata") &&
            !text_is(key, "spec"))
            source_fail(source, value.data, OSFILTER_ERROR_FIELD,
                        "expected the settings under spec");
    for (span_members(&s, source, span_member(source, config, "spec"));
         span_next_member(&s, &key, &value);)
        add_setting(source, find_setting(usage, key), value, arguments);
}

static bool has_string(struct source *source, struct span object, const char *key,
                       const char *wanted)
{
    const struct span value = member_if_object(source, object, key);
    return value.data && value.data[0] == '"' && text_is(span_string(source, value), wanted);
}

static bool read_document(struct document *document, const struct usage *usage,
                          struct buffer *arguments)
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
        read_config(&source, config, usage, arguments);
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
                          struct buffer *arguments)
{
    const struct input_file *file = BUFFER_ITEMS(&walk->files, struct input_file);
    if (BUFFER_COUNT(&walk->files, struct input_file) != 1)
        return true;
    /* A fault in the file itself is told when it is read for its workloads. */
    struct reader reader;
    reader_open_text(&reader, file_label(file->path), buffer_text(&file->bytes));
    bool is_fine = !reader_next(&reader) || read_document(&reader.document, usage, arguments);
    reader_close_quietly(&reader);
    return is_fine;
}
