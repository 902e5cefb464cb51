#include "lib/protocol/reply.h"

#include <stdlib.h>

#include "common/bounds.h"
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
        .stops_for_images = call.flags & OSFILTER_STOP_FOR_IMAGES,
        .nodes = call.nodes,
    };
    osfilter_status status = options_read(&exchange.options, call.options, error);
    if (status != OSFILTER_OK)
        return status;
    exchange.options.read_as = exchange.options.has_skip_label = 0;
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
static struct text name_of(struct exchange *exchange, struct span name)
{
    enum {
        LONGEST_NAME = 253
    };

    if (!name.data || name.data[0] != '"')
        return (struct text){ 0 };
    return text_clip(span_string(&exchange->source, name), LONGEST_NAME);
}

static void append_text(struct buffer *buffer, struct text text)
{
    buffer_append(buffer, text.data, text.len);
}

void exchange_set_subject(struct exchange *exchange, const struct pod_metadata *metadata,
                          struct span namespace)
{
    exchange->namespace = metadata->namespace.data ? metadata->namespace : namespace;
    append_text(&exchange->reply->subject, name_of(exchange, exchange->namespace));
    if (exchange->reply->subject.len > 0)
        buffer_putc(&exchange->reply->subject, '/');
    append_text(&exchange->reply->subject,
                name_of(exchange, metadata->name.data ? metadata->name : metadata->generate_name));
}

/* Absent past the last. */
static struct text list_at(const struct string_list *list, size_t index)
{
    const size_t *ends = BUFFER_ITEMS(&list->ends, size_t);
    if (index >= BUFFER_COUNT(&list->ends, size_t))
        return (struct text){ 0 };
    size_t start = index > 0 ? ends[index - 1] : 0;
    return (struct text){ list->bytes.data + start, ends[index] - start - 1 };
}

/* Leaves out what is empty or there already. False if memory ran out. */
static bool list_add(struct string_list *list, struct text text)
{
    size_t count = BUFFER_COUNT(&list->ends, size_t);
    for (size_t i = 0; i < count; i++)
        if (text_equal(list_at(list, i), text))
            return true;
    return text.len == 0 || count == MAX_POD_IMAGES ||
           (buffer_append(&list->bytes, text.data, text.len) &&
            buffer_append(&list->bytes, "", 1) &&
            buffer_append(&list->ends, &list->bytes.len, sizeof list->bytes.len));
}

static void list_free(struct string_list *list)
{
    buffer_free(&list->bytes);
    buffer_free(&list->ends);
}

static bool is_first_use(const struct pod_images *images, size_t index)
{
    const struct text name = symbol_text(&pod_images_at(images, index)->strings[USE_IMAGE]);
    size_t first = 0;
    while (!text_equal(symbol_text(&pod_images_at(images, first)->strings[USE_IMAGE]), name))
        first++;
    return first == index;
}

bool exchange_list_missing_images(struct exchange *exchange, const osfilter_pod *pod,
                                  const struct pod_spans *spans, bool is_template)
{
    osfilter_reply *reply = exchange->reply;
    struct source *source = &exchange->source;
    bool is_fine = true;
    reply->known_images = 0;
    for (size_t i = 0; i < pod_images_count(&pod->images); i++) {
        const struct image_use *use = pod_images_at(&pod->images, i);
        if (use->is_missing)
            is_fine &= list_add(&reply->missing_images, symbol_text(&use->strings[USE_IMAGE]));
        else if (use->is_looked_for && is_first_use(&pod->images, i))
            reply->known_images++;
    }
    if (is_fine && reply->missing_images.ends.len == 0)
        return false;

    struct scanner s;
    struct span secret;
    for (span_elements(&s, source, spans->spec.image_pull_secrets); span_next_element(&s, &secret);)
        is_fine &=
            list_add(&reply->pull_secrets, name_of(exchange, span_member(source, secret, "name")));

    /* The API server copies a service account's Secrets into a pod that has none of its own. */
    if (is_template && reply->pull_secrets.ends.len == 0) {
        struct text account = name_of(exchange, spans->spec.service_account_name);
        append_text(&reply->service_account, account.len > 0 ? account : text_of("default"));
    }
    append_text(&reply->namespace, name_of(exchange, exchange->namespace));
    if (!is_fine || !seal(&reply->service_account) || !seal(&reply->namespace))
        source_fail_memory(source);
    return true;
}

const char *osfilter_reply_body(const osfilter_reply *reply, size_t *len)
{
    return hand_out(reply ? buffer_text(&reply->body) : text_of(""), len);
}

size_t osfilter_reply_count(const osfilter_reply *reply, osfilter_verdict verdict)
{
    return reply && verdict < VERDICT_LIMIT ? reply->counts[verdict] : 0;
}

size_t osfilter_reply_known_images(const osfilter_reply *reply)
{
    return reply ? reply->known_images : 0;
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

const char *osfilter_reply_missing_image(const osfilter_reply *reply, size_t index, size_t *len)
{
    return hand_out(reply ? list_at(&reply->missing_images, index) : (struct text){ 0 }, len);
}

const char *osfilter_reply_pull_secret(const osfilter_reply *reply, size_t index, size_t *len)
{
    return hand_out(reply ? list_at(&reply->pull_secrets, index) : (struct text){ 0 }, len);
}

const char *osfilter_reply_namespace(const osfilter_reply *reply)
{
    return reply ? buffer_text(&reply->namespace).data : "";
}

const char *osfilter_reply_service_account(const osfilter_reply *reply)
{
    return reply ? buffer_text(&reply->service_account).data : "";
}

void osfilter_reply_free(osfilter_reply *reply)
{
    if (!reply)
        return;
    buffer_free(&reply->body);
    buffer_free(&reply->subject);
    buffer_free(&reply->message);
    buffer_free(&reply->namespace);
    buffer_free(&reply->service_account);
    list_free(&reply->missing_images);
    list_free(&reply->pull_secrets);
    free(reply);
}
