#include "lib/protocol/reply.h"

#include <stdlib.h>

#include "lib/arguments.h"

static bool seal(struct buffer *buffer)
{
    buffer_string(buffer);
    return !buffer->failed;
}

osfilter_status exchange_run(struct call call, void (*answer)(struct exchange *),
                             osfilter_reply **out, osfilter_error *error)
{
    if (!out)
        return refuse_null(error, "out");
    *out = NULL;
    if (!call.request)
        return refuse_null(error, "request");
    if (call.flags & ~call.known_flags)
        return error_set(error, OSFILTER_ERROR_ARGUMENT, "this call has no flag 0x%X",
                         call.flags & ~call.known_flags);

    struct exchange exchange = {
        .is_dry_run = call.flags & OSFILTER_DRY_RUN,
        .denies_conflicts = call.flags & OSFILTER_DENY_CONFLICTS,
        .nodes = call.nodes,
    };
    osfilter_status status = options_read(&exchange.options, call.options, error);
    if (status != OSFILTER_OK)
        return status;
    osfilter_reply *reply = exchange.reply = calloc(1, sizeof *reply);
    if (!reply)
        return error_no_memory(error);

    source_open(&exchange.source, call.request, call.len);
    answer(&exchange);
    if (!seal(&reply->body) || !seal(&reply->subject) || !seal(&reply->message))
        source_fail_memory(&exchange.source);

    status = source_close(&exchange.source, error);
    if (status == OSFILTER_OK)
        *out = reply;
    else
        osfilter_reply_free(reply);
    return status;
}

bool exchange_recover(struct exchange *exchange, const char *lead)
{
    osfilter_status status = exchange->source.error.status;
    if (status == OSFILTER_OK || status == OSFILTER_ERROR_MEMORY)
        return false;
    osfilter_error fault = source_recover(&exchange->source);
    buffer_puts(&exchange->reply->message, lead);
    error_describe(&fault, &exchange->reply->message);
    return true;
}

void reply_set_outcome(osfilter_reply *reply, const char *outcome, const char *cause)
{
    reply->outcome = outcome;
    reply->cause = cause;
}

/* The rule does not read names, so a strange one is left out, and is no fault. */
static void append_name(struct exchange *exchange, struct span name)
{
    enum {
        LONGEST_NAME = 253
    };

    if (!name.data || name.data[0] != '"')
        return;
    struct text text = text_clip(span_string(&exchange->source, name), LONGEST_NAME);
    buffer_append(&exchange->reply->subject, text.data, text.len);
}

void exchange_set_subject(struct exchange *exchange, const struct pod_metadata *metadata,
                          struct span namespace)
{
    append_name(exchange, metadata->namespace.data ? metadata->namespace : namespace);
    if (exchange->reply->subject.len > 0)
        buffer_putc(&exchange->reply->subject, '/');
    append_name(exchange, metadata->name.data ? metadata->name : metadata->generate_name);
}

const char *osfilter_reply_body(const osfilter_reply *reply, size_t *len)
{
    return hand_out(reply ? buffer_text(&reply->body) : text_of(""), len);
}

size_t osfilter_reply_count(const osfilter_reply *reply, osfilter_verdict verdict)
{
    return reply && verdict < VERDICT_LIMIT ? reply->counts[verdict] : 0;
}

size_t osfilter_reply_unknown_nodes(const osfilter_reply *reply)
{
    return reply ? reply->unknown_nodes : 0;
}

const char *osfilter_reply_outcome(const osfilter_reply *reply)
{
    return reply ? reply->outcome : "";
}

const char *osfilter_reply_cause(const osfilter_reply *reply)
{
    return reply ? reply->cause : "";
}

const char *osfilter_reply_subject(const osfilter_reply *reply)
{
    return reply ? reply->subject.data : "";
}

const char *osfilter_reply_message(const osfilter_reply *reply)
{
    return reply ? reply->message.data : "";
}

void osfilter_reply_free(osfilter_reply *reply)
{
    if (!reply)
        return;
    buffer_free(&reply->body);
    buffer_free(&reply->subject);
    buffer_free(&reply->message);
    free(reply);
}
