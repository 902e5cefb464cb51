#include "cli/kube/events.h"

#include <stdlib.h>

#include "common/bounds.h"
#include "common/span.h"

static void read_status(struct events *events, struct source *source, struct span status)
{
    /* Inside an object a number always has something after it that ends it. */
    struct span code = span_member(source, status, "code");
    struct text message = span_member_string(source, status, "message");
    events->error_code = code.data ? strtol(code.data, NULL, 10) : 0;
    buffer_printf(events->problem, "status %ld: %.*s", events->error_code,
                  TEXT_ARGS(text_clip(message, 300)));
}

static void put_node(struct events *events, struct source *source, struct text name,
                     struct span node)
{
    osfilter_error error;
    if (node_cache_put(events->cache, name, span_json(node), &error) != OSFILTER_OK)
        source_fail(source, node.data + error.offset, error.status, "%s", error.message);
}

/* False for an ERROR. Other faults go to the source. */
static bool apply(struct events *events, struct source *source)
{
    struct span type_span, object, name, version_span;
    span_pick(source, (struct span){ source->json.data, source->json.len },
              (struct pick[]){ { "type", &type_span }, { "object", &object }, { 0 } });
    struct text type = span_string(source, type_span);
    if (text_is(type, "ERROR")) {
        read_status(events, source, object);
        return false;
    }
    span_pick(source, span_member(source, object, "metadata"),
              (struct pick[]){ { "name", &name }, { "resourceVersion", &version_span }, { 0 } });
    struct text version = span_string(source, version_span);
    if (!type.data || !object.data)
        source_fail(source, source->json.data, OSFILTER_ERROR_FIELD,
                    "it has no type, or no object");
    if (!source_ok(source))
        return true;

    if (text_is(type, "ADDED") || text_is(type, "MODIFIED"))
        put_node(events, source, span_string(source, name), object);
    else if (text_is(type, "DELETED"))
        node_cache_remove(events->cache, span_string(source, name));
    else if (text_is(type, "BOOKMARK"))
        node_cache_mark_current(events->cache);
    else
        source_fail_type(source, type_span, "a known type of event");

    if (source_ok(source) && version.len > 0) {
        events->version->len = 0;
        buffer_append(events->version, version.data, version.len);
    }
    return true;
}

static bool refuse(struct events *events, const osfilter_error *error)
{
    buffer_puts(events->problem, "an event cannot be read: ");
    error_describe(error, events->problem);
    return false;
}

static bool apply_event(struct events *events, struct text event)
{
    struct source source;
    osfilter_error error;
    source_open(&source, event.data, event.len);
    bool goes_on = apply(events, &source);
    if (source_close(&source, &error) != OSFILTER_OK && goes_on)
        return refuse(events, &error);
    events->count += goes_on;
    return goes_on;
}

bool events_receive(struct events *events, struct text piece)
{
    /* An unfinished event is scanned again only once it may have ended. */
    bool is_worth_scanning = events->pending.len == 0 || memchr(piece.data, '}', piece.len);
    osfilter_error error = { 0 };
    if (!buffer_append(&events->pending, piece.data, piece.len)) {
        error_no_memory(&error);
        return refuse(events, &error);
    }

    struct text rest = buffer_text(&events->pending);
    for (size_t len; is_worth_scanning && (len = span_measure_first(rest, false, &error)) > 0;) {
        if (!apply_event(events, (struct text){ rest.data, len }))
            return false;
        rest = (struct text){ rest.data + len, rest.len - len };
    }
    buffer_consume(&events->pending, events->pending.len - rest.len);

    if (events->pending.len > MAX_WATCH_EVENT)
        error_set(&error, OSFILTER_ERROR_LIMIT, "it is over the limit of %d MiB",
                  MAX_WATCH_EVENT >> 20);
    return error.status == OSFILTER_OK || refuse(events, &error);
}

bool events_are_whole(const struct events *events)
{
    for (size_t i = 0; i < events->pending.len; i++)
        if ((unsigned char)events->pending.data[i] > ' ')
            return false;
    return true;
}

void events_release(struct events *events)
{
    buffer_free(&events->pending);
}
