/* A page of a repository's tags, after a line with ours: what is chosen is later, and of its form. */
#include <stdio.h>

#include "cli/registry/tags.h"
#include "fuzz/target.h"

static const char *after_digits(const char *at)
{
    return at + strspn(at, "0123456789");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct text page = { (const char *)data, size };
    const struct text ours = text_take_part(&page, "\n");
    struct reference image = { 0 };
    snprintf(image.tag, sizeof image.tag, "%.*s", TEXT_ARGS(ours));
    struct reference highest = image;
    tags_raise(page, &highest);
    const char *one = image.tag, *other = highest.tag;
    while (*(one = after_digits(one)) == *(other = after_digits(other)) && *one)
        one++, other++;
    require(!*one && !*other);

    struct reference again = highest;
    tags_raise(page, &again);
    require(strcmp(again.tag, highest.tag) == 0);
    struct buffer next = { 0 };
    tags_put_next_page(page, &next);
    require(next.len == 0 || text_starts_with(buffer_text(&next), "list?"));
    buffer_free(&next);
    return 0;
}
