/* The filter verb: ExtenderArgs in, ExtenderFilterResult out. */

#include "common/bounds.h"
#include "lib/json/node_reader.h"
#include "lib/protocol/extender.h"

struct filter_request {
    struct span pod;
    struct span names;

    /* The full form, which is too large to scan twice. */
    bool has_objects;
    osfilter_nodes nodes;
    struct buffer objects; /* a struct span for each */
};

static void read_objects(struct filter_request *request, struct scanner *s)
{
    node_set_truncate(&request->nodes, 0);
    request->has_objects = scan_peek(s) != 'n';
    if (request->has_objects)
        nodes_read(s, &request->nodes, &request->objects);
    else
        scan_skip(s);
}

static void read_request(struct filter_request *request, struct source *source)
{
    struct scanner s;
    struct text key;
    scan_start(&s, source);
    for (scan_object(&s); scan_member(&s, &key);) {
        if (key_is(key, "Pod")) {
            request->pod = scan_span(&s);
        } else if (key_is(key, "NodeNames")) {
            request->names = scan_span(&s);
        } else if (key_is(key, "Nodes")) {
            read_objects(request, &s);
        } else {
            scan_skip(&s);
        }
    }
    scan_finish(&s);
    if (!request->has_objects && !request->names.data)
        source_fail(source, source->json.data, OSFILTER_ERROR_FIELD,
                    "there is neither Nodes nor NodeNames");
}

/* The two lists of a response, which are written side by side. */
struct lists {
    struct buffer *kept;
    struct buffer failed;
    struct text messages[VERDICT_LIMIT];
};

static void add(struct buffer *list, struct span item)
{
    buffer_put_separator(list);
    buffer_append(list, item.data, item.len);
}

/* Completes the entry whose key was just written. */
static void give_reason(struct lists *lists, osfilter_verdict verdict)
{
    struct text *message = &lists->messages[verdict];
    if (!message->data)
        *message = text_of(osfilter_verdict_message(verdict));
    buffer_puts(&lists->failed, ":\"");
    buffer_append(&lists->failed, message->data, message->len);
    buffer_putc(&lists->failed, '"');
}

struct names {
    size_t count;
    struct text names[NAME_BATCH];
    struct span quoted[NAME_BATCH];
};

/* Judges the batch, and empties it. */
static void sort_batch(const struct exchange *exchange, struct names *batch,
                       const struct judged_pod *judged, struct lists *lists)
{
    osfilter_verdict verdicts[NAME_BATCH];
    judge_names(judged, batch->names, batch->count, verdicts);
    for (size_t i = 0; i < batch->count; i++) {
        if (verdicts[i] == OSFILTER_FITS || exchange->is_dry_run) {
            add(lists->kept, batch->quoted[i]);
        } else {
            add(&lists->failed, batch->quoted[i]);
            give_reason(lists, verdicts[i]);
        }
    }
    batch->count = 0;
}

/* With no pod, every node is kept. */
static void sort_names(struct exchange *exchange, struct span names,
                       const struct judged_pod *judged, struct lists *lists)
{
    struct scanner s;
    struct names batch = { 0 };
    size_t total = 0;
    buffer_reserve(lists->kept, names.len);
    buffer_puts(lists->kept, "{\"Nodes\":null,\"NodeNames\":[");
    for (span_elements(&s, &exchange->source, names); scan_element(&s);) {
        const char *start = scan_position(&s);
        if (++total > MAX_NODES)
            source_fail(s.source, start, OSFILTER_ERROR_LIMIT, "more nodes than the limit of %d",
                        MAX_NODES);
        if (scan_peek(&s) != '"')
            scan_refuse(&s, "a node's name");
        batch.names[batch.count] = scan_string(&s);
        batch.quoted[batch.count] = scan_span_since(&s, start);
        if (++batch.count == NAME_BATCH)
            sort_batch(exchange, &batch, judged, lists);
    }
    sort_batch(exchange, &batch, judged, lists);
    buffer_putc(lists->kept, ']');
}

/* A smaller block may be part of the host's heap. */
static void reserve_in_huge_pages(struct buffer *buffer, size_t size)
{
    const size_t least = 32 << 20;
    if (size >= least)
        buffer_reserve_huge(buffer, size);
}

/* The scheduler scores the objects that come back, so they are copied byte for byte. */
static void sort_objects(struct exchange *exchange, const struct filter_request *request,
                         const struct judged_pod *judged, struct lists *lists)
{
    reserve_in_huge_pages(lists->kept, exchange->source.json.len);
    buffer_puts(lists->kept, "{\"NodeNames\":null,\"Nodes\":{\"metadata\":{},\"items\":[");
    for (size_t i = 0; i < node_set_count(&request->nodes); i++) {
        osfilter_verdict verdict = judged ? judged->verdicts[i] : OSFILTER_FITS;
        exchange->reply->counts[verdict] += judged != NULL;
        if (verdict == OSFILTER_FITS || exchange->is_dry_run) {
            add(lists->kept, BUFFER_ITEMS(&request->objects, struct span)[i]);
        } else {
            buffer_put_separator(&lists->failed);
            buffer_put_quoted(&lists->failed, node_name(node_set_at(&request->nodes, i)));
            give_reason(lists, verdict);
        }
    }
    buffer_puts(lists->kept, "]}");
}

/* Rejections are unresolvable, since no eviction changes a node's OS. */
static void write_result(struct exchange *exchange, const struct filter_request *request,
                         const struct judged_pod *judged)
{
    struct buffer *body = &exchange->reply->body;
    struct lists lists = { .kept = body };
    if (request->has_objects)
        sort_objects(exchange, request, judged, &lists);
    else
        sort_names(exchange, request->names, judged, &lists);

    buffer_puts(body, ",\"FailedNodes\":{},\"FailedAndUnresolvableNodes\":{");
    buffer_append(body, lists.failed.data, lists.failed.len);
    buffer_puts(body, "},\"Error\":\"\"}");
    body->failed |= lists.failed.failed;
    buffer_free(&lists.failed);
}

/* Makes the outcome an error, in which nothing counts as judged. */
static void give_up(osfilter_reply *reply, const char *cause)
{
    reply_set_outcome(reply, "error", cause);
    memset(reply->counts, 0, sizeof reply->counts);
    reply->body.len = 0;
}

static bool gave_up_reading(struct exchange *exchange)
{
    if (!exchange_recover(exchange, "osfilter cannot read the request: "))
        return false;
    give_up(exchange->reply, "unreadable");
    /* No node that the host might wait for would mend this. */
    exchange->reply->unknown_nodes = 0;
    return true;
}

/* Returns false if the answer is to be an `Error`. */
static bool judge_nodes(struct exchange *exchange, const struct filter_request *request,
                        const struct judged_pod *judged)
{
    osfilter_reply *reply = exchange->reply;
    if (source_ok(&exchange->source) && must_wait_for_nodes(judged)) {
        give_up(reply, "no-nodes");
        buffer_puts(&reply->message, "osfilter has not loaded the nodes yet");
        return false;
    }
    if (source_ok(&exchange->source))
        write_result(exchange, request, judged);
    if (gave_up_reading(exchange))
        return false;

    /* A rejected pod may wait five minutes for its next attempt; one that met an error, seconds. */
    if (reply->counts[OSFILTER_FITS] == 0 && reply->unknown_nodes > 0) {
        give_up(reply, "unknown-nodes");
        buffer_printf(&reply->message,
                      "osfilter has not seen %zu of the node(s) yet, and the pod fits no other",
                      reply->unknown_nodes);
        return false;
    }
    reply_set_outcome(reply, "judged", "");
    return true;
}

static void write_error(osfilter_reply *reply)
{
    reply->body.len = 0;
    buffer_puts(&reply->body, "{\"Nodes\":null,\"NodeNames\":null,\"FailedNodes\":{},"
                              "\"FailedAndUnresolvableNodes\":{},\"Error\":");
    buffer_put_quoted(&reply->body, buffer_text(&reply->message));
    buffer_putc(&reply->body, '}');
}

/* A dry run must not hold a pod up, so where the nodes can be read they all pass. */
static bool keep_all(struct exchange *exchange, const struct filter_request *request)
{
    write_result(exchange, request, NULL);
    return !exchange_recover(exchange, "; ");
}

static void answer(struct exchange *exchange)
{
    struct filter_request request = { 0 };
    read_request(&request, &exchange->source);
    bool can_keep_all = exchange->is_dry_run && source_ok(&exchange->source);

    struct judged_pod judged;
    judged_pod_read(&judged, exchange, request.pod,
                    request.has_objects ? &request.nodes : exchange->nodes);
    if (!judge_nodes(exchange, &request, &judged) &&
        !(can_keep_all && keep_all(exchange, &request)))
        write_error(exchange->reply);

    judged_pod_release(&judged);
    node_set_release(&request.nodes);
    buffer_free(&request.objects);
}

osfilter_status osfilter_extender_filter(const char *request, size_t len,
                                         const osfilter_nodes *nodes,
                                         const osfilter_options *options, uint32_t flags,
                                         osfilter_reply **out, osfilter_error *error)
{
    struct call call = { request, len, nodes, options, flags, OSFILTER_DRY_RUN };
    return exchange_run(call, answer, out, error);
}
