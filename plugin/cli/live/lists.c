#include "cli/live/lists.h"

#include "cli/util/terminal.h"
#include "common/span.h"

static void put_page_path(struct buffer *path, const struct session *session,
                          const struct listing *listing, struct text token)
{
    put_kind_path(path, listing->kind, listing->namespace);
    buffer_printf(path, "?limit=%lu", session->page_size);
    if (listing->labels)
        url_put_parameter(path, "labelSelector", text_of(listing->labels));
    if (listing->fields)
        url_put_parameter(path, "fieldSelector", text_of(listing->fields));
    if (token.len > 0)
        url_put_parameter(path, "continue", token);
}

static bool is_list_of(struct text list_kind, const struct api_kind *kind)
{
    const size_t len = strlen(kind->name);
    return text_starts_with(list_kind, kind->name) &&
           text_is((struct text){ list_kind.data + len, list_kind.len - len }, "List");
}

/* Checks all of it, since the walk would report on what it could read. Sets `resume`. */
static bool survey_page(struct listing *listing, struct reply *reply)
{
    struct source source;
    struct scanner s;
    struct text key, kind = { 0 };
    struct span metadata = { 0 };
    source_open(&source, buffer_text(&reply->body).data, reply->body.len);
    scan_start(&s, &source);
    for (scan_object(&s); scan_member(&s, &key);) {
        if (text_is(key, "kind"))
            kind = scan_string(&s);
        else if (text_is(key, "metadata"))
            metadata = scan_span(&s);
        else if (text_is(key, "items"))
            for (scan_array(&s); scan_element(&s); listing->count++)
                scan_skip(&s);
        else
            scan_skip(&s);
    }
    scan_finish(&s);
    const struct text token = span_member_string(&source, metadata, "continue");
    buffer_append(&reply->resume, token.data, token.len);
    const bool is_list = source_ok(&source) && is_list_of(kind, listing->kind);
    source_close(&source, NULL);
    return is_list || reply_refuse(reply, "the answer is no whole list of them");
}

static bool take_page(struct session *session, struct listing *listing, struct text token,
                      struct reply *reply)
{
    struct buffer path = { 0 };
    put_page_path(&path, session, listing, token);
    const bool is_taken =
        may_give_results() && session_get(session, buffer_string(&path), session->timeout, reply) &&
        survey_page(listing, reply) && listing->take(listing->context, &reply->body);
    buffer_free(&path);
    return is_taken;
}

bool list_pages(struct session *session, struct listing *listing, struct reply *reply)
{
    struct buffer token = { 0 };
    bool is_fine = take_page(session, listing, buffer_text(&token), reply), has_expired = false;
    while (is_fine && reply->resume.len > 0) {
        show_progress("%zu %s read", listing->count, listing->kind->plural);
        if (text_equal(buffer_text(&token), buffer_text(&reply->resume))) {
            is_fine = reply_refuse(reply, "the server gives the same page again");
            break;
        }
        token.len = 0;
        buffer_append(&token, reply->resume.data, reply->resume.len);
        const bool is_taken = take_page(session, listing, buffer_text(&token), reply);
        /* The server's new token goes on from the same object, so none that lasted is missed. */
        has_expired = !is_taken && !has_expired && reply->status == 410 && reply->resume.len > 0;
        if (has_expired)
            inform("the list of %s expired, so the rest of it is from a later moment",
                   listing->kind->plural);
        is_fine = is_taken || has_expired;
        if (!is_fine)
            reply->status = 0;
    }
    buffer_free(&token);
    return is_fine;
}
