#include "common/image_name.h"

/* Cuts `text` short at `mark`, and returns what followed; absent if `mark` is NULL. */
static struct text cut_at(struct text *text, const char *mark)
{
    if (!mark)
        return (struct text){ 0 };
    const struct text rest = { mark + 1, (size_t)(text->data + text->len - mark - 1) };
    text->len = (size_t)(mark - text->data);
    return rest;
}

static bool is_meant_as_host(struct text first)
{
    return text_is(first, "localhost") || memchr(first.data, '.', first.len) ||
           memchr(first.data, ':', first.len) || text_has_upper_case(first);
}

struct image_name image_name_split(struct text name)
{
    if (name.len == 0)
        return (struct image_name){ .path = text_of("") };
    struct image_name parts = { .digest = cut_at(&name, memchr(name.data, '@', name.len)) };
    parts.host = name;
    parts.path = cut_at(&parts.host, memchr(name.data, '/', name.len));
    if (!parts.path.data || !is_meant_as_host(parts.host)) {
        parts.host = (struct text){ 0 };
        parts.path = name;
    }
    parts.tag = cut_at(&parts.path, memrchr(parts.path.data, ':', parts.path.len));
    return parts;
}
