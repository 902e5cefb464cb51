/* jansson, for strings that have a length and may be absent. */
#ifndef CLI_UTIL_TREE_H
#define CLI_UTIL_TREE_H

#include <jansson.h>

#include "common/buffer.h"

/* Absent unless `value` is a string. */
static inline struct text tree_text(const json_t *value)
{
    return (struct text){ json_string_value(value), json_string_length(value) };
}

static inline struct text tree_member(const json_t *object, const char *key)
{
    return tree_text(json_object_get(object, key));
}

/* null for an empty text. Bytes that are not UTF-8, as in a file's name, become escapes. */
json_t *tree_string(struct text text);

json_t *tree_get(const json_t *object, struct text key);

/* Takes over `value`. False if memory ran out. */
bool tree_set(json_t *object, struct text key, json_t *value);

/* Takes over `value`. If memory runs out, *array is released and becomes NULL. */
void tree_append(json_t **array, json_t *value);

/* Writes the value on one line, and releases it. NULL is one that could not be built. */
void tree_write(struct buffer *out, json_t *value);

/* tree_write() of tree_string(), but quick for the usual string, which needs no escape. */
void tree_write_string(struct buffer *out, struct text text);

/* The same after `lead`, which has the key and its punctuation. */
static inline void tree_write_member(struct buffer *out, const char *lead, struct text text)
{
    buffer_puts(out, lead);
    tree_write_string(out, text);
}

#endif
