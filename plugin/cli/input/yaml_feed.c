#include "cli/input/yaml_feed.h"

#include "cli/input/pin_comment.h"

/* Helm writes one at the top of each document. */
static void note_source_comment(struct yaml_feed *feed, struct text waiting, size_t line)
{
    static const char lead[] = "# Source: ";

    if (!text_starts_with(waiting, lead))
        return;
    struct text rest = { waiting.data + strlen(lead), waiting.len - strlen(lead) };
    const struct text template = text_take_part(&rest, "\r\n");
    struct source_comment comment = { line, feed->sources[1].template };
    comment.template.len = 0;
    buffer_append(&comment.template, template.data, template.len);
    feed->sources[1] = feed->sources[0];
    feed->sources[0] = comment;
}

/* libyaml decodes all that it is given before it parses any. Giving it a document at a time keeps a
 * bad byte from hiding the documents before it. */
static size_t length_through_marker(struct text text)
{
    const char *at = text.data, *end = text.data + text.len;
    for (bool is_marker = false; !is_marker && at < end;) {
        const char *newline = memchr(at, '\n', (size_t)(end - at));
        is_marker = text_starts_with((struct text){ at, (size_t)(end - at) }, "---");
        at = newline ? newline + 1 : end;
    }
    return (size_t)(at - text.data);
}

/* A pin's comment is a piece of its own. */
size_t yaml_feed_next(struct yaml_feed *feed, struct text waiting, size_t line, size_t room)
{
    note_source_comment(feed, waiting, line);
    const size_t comment_len = strlen(PIN_COMMENT);
    /* Unless the file ends with them, the last bytes may be the start of one. */
    const size_t whole = waiting.len - (waiting.len < YAML_FEED_LOOKAHEAD ? 0 : comment_len);
    const size_t most = whole < room ? whole : room;
    feed->is_at_pin_comment = most >= comment_len && text_starts_with(waiting, PIN_COMMENT);
    if (feed->is_at_pin_comment)
        return comment_len;

    const size_t len = length_through_marker((struct text){ waiting.data, most });
    const size_t reach = len + comment_len - 1;
    const char *comment =
        find_pin_comment((struct text){ waiting.data, reach < waiting.len ? reach : waiting.len });
    return comment && comment > waiting.data ? (size_t)(comment - waiting.data) : len;
}

bool yaml_feed_is_at_marked_pin(const struct yaml_feed *feed, struct text given,
                                struct text waiting)
{
    return feed->is_at_pin_comment &&
           marks_a_pin((struct text){ given.data, given.len - strlen(PIN_COMMENT) }, waiting);
}

struct text yaml_feed_template(const struct yaml_feed *feed, const struct yaml_reader *yaml,
                               struct document *document)
{
    const size_t first = yaml->is_implicit ? 1 : yaml->start.line + 1;
    for (size_t i = 0; i < COUNT_OF(feed->sources); i++) {
        const struct source_comment *comment = &feed->sources[i];
        if (comment->line >= first && comment->line < document_line(document, document->json.data))
            return buffer_text(&comment->template);
    }
    return (struct text){ 0 };
}

void yaml_feed_free(struct yaml_feed *feed)
{
    for (size_t i = 0; i < COUNT_OF(feed->sources); i++)
        buffer_free(&feed->sources[i].template);
}
