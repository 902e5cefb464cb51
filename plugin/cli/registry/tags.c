#include "cli/registry/tags.h"

#include "cli/registry/repository.h"
#include "common/span.h"

static int compare_numbers(struct text a, struct text b)
{
    a = text_trim_start(a, "0");
    b = text_trim_start(b, "0");
    return a.len != b.len ? (a.len > b.len) - (a.len < b.len) : memcmp(a.data, b.data, a.len);
}

/* Two tags have one form if they differ only in their numbers. A long number is a date or a commit,
 * which is not to be compared with a version. */
static bool is_later_tag(struct text tag, struct text than)
{
    enum {
        LONG_NUMBER = 6
    };

    int order = 0;
    while (tag.len > 0 && than.len > 0) {
        const struct text one = text_take_digits(&tag), other = text_take_digits(&than);
        if (one.len > 0 && other.len > 0) {
            if (one.len != other.len && (one.len >= LONG_NUMBER || other.len >= LONG_NUMBER))
                return false;
            order = order ? order : compare_numbers(one, other);
        } else if (one.len + other.len > 0 || tag.data[0] != than.data[0]) {
            return false;
        } else {
            tag = (struct text){ tag.data + 1, tag.len - 1 };
            than = (struct text){ than.data + 1, than.len - 1 };
        }
    }
    return tag.len + than.len == 0 && order > 0;
}

bool tags_raise(struct text page, struct reference *highest)
{
    struct source source;
    struct scanner s;
    struct span tag;
    source_open(&source, page.data, page.len);
    for (span_elements(&s, &source, span_member(&source, span_of_source(&source), "tags"));
         span_next_element(&s, &tag);) {
        const struct text name = span_string(&source, tag);
        if (name.len < sizeof highest->tag && is_later_tag(name, text_of(highest->tag)))
            *(char *)mempcpy(highest->tag, name.data, name.len) = '\0';
    }
    return source_close(&source, NULL) == OSFILTER_OK;
}

void tags_put_next_page(struct text link, struct buffer *out)
{
    while (link.len > 0) {
        struct text target = text_take_part(&link, ">");
        text_take_part(&target, "?");
        if (text_contains(text_take_part(&link, ","), "next")) {
            buffer_printf(out, "list?%.*s", TEXT_ARGS(target));
            return;
        }
    }
}

bool repository_read_later_tag(struct repository *r)
{
    struct reference highest = *r->image;
    struct buffer page = { 0 }, link = { 0 };
    bool is_fine = true;
    repository_recall_authorization(r);
    for (buffer_puts(&page, "list?n=1000"); is_fine && page.len > 0;) {
        is_fine = repository_fetch(r, "tags", buffer_string(&page), false) &&
                  (tags_raise(buffer_text(&r->body), &highest) ||
                   image_answer_fail(r->answer, IMAGE_BAD_RESPONSE, "its tags cannot be read"));
        page.len = link.len = 0;
        http_response_header(&r->response, "Link", &link);
        tags_put_next_page(buffer_text(&link), &page);
    }
    buffer_free(&page);
    buffer_free(&link);
    if (is_fine && strcmp(highest.tag, r->image->tag) != 0)
        buffer_puts(&r->answer->text, highest.tag);
    return is_fine;
}
