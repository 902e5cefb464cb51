#include "cli/util/tree.h"

#include "cli/util/terminal.h"

json_t *tree_string(struct text text)
{
    json_t *string = text.len > 0 ? json_stringn(text.data, text.len) : json_null();
    if (string)
        return string;
    struct buffer escaped = { 0 };
    put_printable(&escaped, text);
    string = json_stringn(escaped.data, escaped.len);
    buffer_free(&escaped);
    return string;
}

/* jansson takes a key's length only from 2.14 on. */

json_t *tree_get(const json_t *object, struct text key)
{
    struct buffer terminated = { 0 };
    buffer_append(&terminated, key.data, key.len);
    json_t *value = json_object_get(object, buffer_string(&terminated));
    buffer_free(&terminated);
    return value;
}

bool tree_set(json_t *object, struct text key, json_t *value)
{
    struct buffer terminated = { 0 };
    buffer_append(&terminated, key.data, key.len);
    bool is_set = json_object_set_new_nocheck(object, buffer_string(&terminated), value) == 0 &&
                  !terminated.failed;
    buffer_free(&terminated);
    return is_set;
}

void tree_append(json_t **array, json_t *value)
{
    if (json_array_append_new(*array, value) != 0) {
        json_decref(*array);
        *array = NULL;
    }
}

static int append(const char *data, size_t len, void *out)
{
    return buffer_append(out, data, len) ? 0 : -1;
}

void tree_write(struct buffer *out, json_t *value)
{
    if (!value || json_dump_callback(value, append, out, JSON_ENCODE_ANY | JSON_ENSURE_ASCII) != 0)
        out->failed = true;
    json_decref(value);
}

void tree_write_string(struct buffer *out, struct text text)
{
    unsigned char needs_escape = text.len == 0;
    for (size_t i = 0; i < text.len; i++) {
        const unsigned char c = (unsigned char)text.data[i];
        needs_escape |= (unsigned char)((c < ' ') | (c > '~') | (c == '"') | (c == '\\'));
    }
    if (needs_escape) {
        tree_write(out, tree_string(text));
        return;
    }
    buffer_putc(out, '"');
    buffer_append(out, text.data, text.len);
    buffer_putc(out, '"');
}
