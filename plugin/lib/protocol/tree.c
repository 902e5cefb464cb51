/* jansson's parser drops a character when it cannot allocate, and goes on. So our scanner fills the
 * tree, through calls that each report a failure. */
#include "lib/protocol/tree.h"

#include "common/bounds.h"
#include "common/buffer.h"
#include "lib/rule/selection.h"

static void refuse(struct source *source, const char *at)
{
    source_fail(source, at, OSFILTER_ERROR_FIELD, "it cannot be rewritten");
}

/* A number, true, false or null. */
static json_t *read_literal(struct scanner *s)
{
    const char *start = scan_position(s);
    scan_skip(s);
    const struct text literal = { start, scan_span_since(s, start).len };
    int64_t integer;
    if (parse_int64(literal, &integer))
        return json_integer(integer);

    json_error_t error = { 0 };
    json_t *value = json_loadb(literal.data, literal.len, JSON_DECODE_ANY, &error);
    if (json_error_code(&error) == json_error_numeric_overflow)
        refuse(s->source, start);
    return value;
}

/* An object or a list is only opened, and comes back empty. */
static json_t *start_value(struct scanner *s)
{
    switch (scan_peek(s)) {
    case '{':
        scan_object(s);
        return json_object();
    case '[':
        scan_array(s);
        return json_array();
    case '"': {
        const struct text string = scan_string(s);
        return json_stringn_nocheck(string.data, string.len);
    }
    default:
        return read_literal(s);
    }
}

/* Takes the child, which may be NULL, whatever comes of it. `key` is absent in a list. */
static bool attach(json_t *parent, struct text key, json_t *child, struct buffer *name)
{
    if (!key.data)
        return json_array_append_new(parent, child) == 0;
    name->len = 0;
    bool has_name = buffer_append(name, key.data, key.len) && buffer_append(name, "", 1);
    return json_object_set_new_nocheck(parent, has_name ? name->data : NULL, child) == 0;
}

json_t *tree_read(struct source *source, struct span value)
{
    if (!value.data || !source_ok(source))
        return NULL;
    struct scanner s;
    struct buffer name = { 0 };
    json_t *open[MAX_DEPTH + 1]; /* by the scanner's depth */
    scan_start_at(&s, source, value);
    json_t *root = start_value(&s);
    open[s.depth] = root;
    bool is_whole = root != NULL;
    size_t values = 1;
    while (is_whole && s.depth > 0 && source_ok(source)) {
        json_t *parent = open[s.depth];
        const size_t depth = s.depth;
        struct text key = { 0 };
        if (!(json_is_object(parent) ? scan_member(&s, &key) : scan_element(&s)))
            continue;
        if (key.data && memchr(key.data, '\0', key.len))
            refuse(source, scan_position(&s));
        /* A tree takes up to 40 times the memory of its text. */
        if (++values > MAX_TREE_VALUES)
            source_fail(source, value.data, OSFILTER_ERROR_LIMIT,
                        "it has more values than the limit of %d", MAX_TREE_VALUES);
        json_t *child = start_value(&s);
        is_whole = attach(parent, key, child, &name);
        if (s.depth > depth)
            open[s.depth] = child;
    }
    buffer_free(&name);

    if (!is_whole)
        source_fail_memory(source);
    if (source_ok(source))
        return root;
    json_decref(root);
    return NULL;
}

size_t tree_size(struct source *source, struct span value)
{
    if (!value.data)
        return 0;
    struct scanner s;
    struct text key;
    bool is_object[MAX_DEPTH + 2]; /* by the scanner's depth */
    size_t values = 0;
    scan_start_at(&s, source, value);
    do {
        if (values > 0 && !(is_object[s.depth] ? scan_member(&s, &key) : scan_element(&s)))
            continue;
        const char first = scan_peek(&s);
        is_object[s.depth + 1] = first == '{';
        (first == '{' ? scan_object : first == '[' ? scan_array : scan_skip)(&s);
        values++;
    } while (s.depth > 0 && source_ok(source));
    return values;
}

void remove_if_empty(json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    if (json_object_size(value) == 0 && json_array_size(value) == 0)
        json_object_del(object, key);
}
