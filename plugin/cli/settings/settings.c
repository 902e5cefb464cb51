#include "cli/settings/settings.h"

#include <stdlib.h>

#include "cli/util/terminal.h"

struct key_reading {
    struct settings *settings;
    struct document *document;
    struct source *source;
    const struct flag *flag;
    bool is_outweighed; /* its value is then only checked */
};

static bool lists_flag(const struct buffer *flags, const struct flag *flag)
{
    for (size_t i = 0; i < BUFFER_COUNT(flags, const struct flag *); i++)
        if (BUFFER_ITEMS(flags, const struct flag *)[i] == flag)
            return true;
    return false;
}

/* The scanner gives null as a span with no data, and so with no place. */
static struct span scan_filled_value(struct scanner *s)
{
    const char *at = scan_position(s);
    const struct span value = scan_span(s);
    if (!value.data || text_is(span_json(value), "\"\"") ||
        (value.data[0] == '[' && !span_has_elements(s->source, value)))
        source_fail(s->source, at, OSFILTER_ERROR_FIELD, "is empty: give a value, or take it out");
    return value;
}

static void set_string(const struct key_reading *key, struct span value, struct text string)
{
    struct buffer place = { 0 };
    buffer_printf(&place, "%s:%zu%c", key->document->file, document_line(key->document, value.data),
                  '\0');
    const struct setting setting = { strndup(string.data, string.len), place.data };
    if (setting.value && !place.failed &&
        buffer_append(&key->settings->values, &setting, sizeof setting)) {
        flag_set_string(key->flag, setting.value);
    } else {
        free(setting.value);
        buffer_free(&place);
        source_fail_memory(key->source);
    }
}

static void read_string(const struct key_reading *key, struct span value)
{
    const struct text string = span_string(key->source, value);
    if (!source_ok(key->source))
        return;
    if (memchr(string.data, '\0', string.len))
        source_fail_type(key->source, value, "a word");
    else if (!flag_allows(key->flag, string))
        source_fail_type(key->source, value, key->flag->value);
    else if (!key->is_outweighed)
        set_string(key, value, string);
}

static void read_value(const struct key_reading *key, struct span value)
{
    struct scanner s;
    if (key->flag->on) {
        const bool is_on = span_is_true(key->source, value);
        if (!key->is_outweighed)
            *key->flag->on = is_on;
    } else if (key->flag->strings && value.data[0] == '[') {
        for (span_elements(&s, key->source, value); scan_element(&s);)
            read_string(key, scan_filled_value(&s));
    } else {
        read_string(key, value);
    }
}

void settings_read_keys(const struct settings_reading *reading, struct document *document,
                        struct source *source, struct span object)
{
    struct buffer *given = &reading->settings->given, met = { 0 };
    struct scanner s;
    struct text name;
    for (span_members(&s, source, object); scan_member(&s, &name);) {
        const struct flag *flag = usage_find_flag(reading->usage, name);
        const char *fault = NULL;
        if (reading->is_forbidden(name))
            fault = "may be given only on the command line";
        else if (!flag && !(reading->is_passed_over && reading->is_passed_over(name)))
            fault = "unknown key: expected a flag's name, such as default-os or platforms";
        else if (lists_flag(&met, flag))
            fault = "is set twice: join the two";
        if (fault)
            source_fail(source, scan_position(&s), OSFILTER_ERROR_FIELD, "%s", fault);

        const struct span value = scan_filled_value(&s);
        if (!flag || !source_ok(source))
            continue;
        read_value(&(struct key_reading){ reading->settings, document, source, flag,
                                          lists_flag(given, flag) },
                   value);
        buffer_append(&met, &flag, sizeof(const struct flag *));
    }
    buffer_append(given, met.data, met.len);
    buffer_free(&met);
}

const char *settings_place(const struct settings *settings, const char *value)
{
    const struct setting *values = BUFFER_ITEMS(&settings->values, struct setting);
    for (size_t i = 0; i < BUFFER_COUNT(&settings->values, struct setting); i++)
        if (values[i].value == value)
            return values[i].place;
    return NULL;
}

bool settings_complain(const struct settings *settings, const struct usage *usage,
                       const char *value, const char *format, ...)
{
    struct buffer message = { 0 };
    va_list args;
    va_start(args, format);
    buffer_vprintf(&message, format, args);
    va_end(args);
    const char *place = settings_place(settings, value);
    if (place)
        complain("%s: %s", place, buffer_string(&message));
    else
        flags_complain(usage, "--%s", buffer_string(&message));
    buffer_free(&message);
    return false;
}

void settings_release(struct settings *settings)
{
    struct setting *values = BUFFER_ITEMS(&settings->values, struct setting);
    for (size_t i = 0; i < BUFFER_COUNT(&settings->values, struct setting); i++) {
        free(values[i].value);
        free(values[i].place);
    }
    buffer_free(&settings->values);
    buffer_free(&settings->given);
}
