/* The preempt verb: ExtenderPreemptionArgs in, ExtenderPreemptionResult out.
 * A full node never reaches the filter verb, so without this one its pods would be evicted for a
 * pod that cannot run there. The scheduler dereferences what it gets, so no null is sent back. */
#include "lib/protocol/extender.h"

struct preempt_request {
    struct span pod;
    struct span victims;      /* whole pods */
    struct span meta_victims; /* their UIDs */
};

static void read_request(struct preempt_request *request, struct source *source)
{
    struct scanner s;
    struct text key;
    scan_start(&s, source);
    for (scan_object(&s); scan_member(&s, &key);) {
        struct span value = scan_span(&s);
        if (key_is(key, "Pod"))
            request->pod = value;
        else if (key_is(key, "NodeNameToVictims"))
            request->victims = value;
        else if (key_is(key, "NodeNameToMetaVictims"))
            request->meta_victims = value;
    }
    scan_finish(&s);
}

static struct span member_in_any_case(struct source *source, struct span object, const char *name)
{
    struct scanner s;
    struct text key;
    struct span found = { 0 };
    for (span_members(&s, source, object); scan_member(&s, &key);)
        if (key_is(key, name))
            found = scan_span(&s);
        else
            scan_skip(&s);
    return found;
}

static void write_victim(struct source *source, struct span pod, bool is_whole, struct buffer *out)
{
    struct span holder = is_whole ? span_member(source, pod, "metadata") : pod;
    struct text uid = span_string(source, member_in_any_case(source, holder, "UID"));
    if (uid.len == 0)
        source_fail(source, pod.data, OSFILTER_ERROR_FIELD, "the victim has no UID");
    buffer_put_separator(out);
    buffer_puts(out, "{\"UID\":");
    buffer_put_quoted(out, uid);
    buffer_putc(out, '}');
}

static void write_victims(struct source *source, struct span victims, bool are_whole,
                          struct buffer *out)
{
    struct scanner s;
    struct span pod;
    struct span pods = member_in_any_case(source, victims, "Pods");
    buffer_puts(out, ":{\"Pods\":[");
    for (span_elements(&s, source, pods); span_next_element(&s, &pod);)
        write_victim(source, pod, are_whole, out);

    int64_t violations = 0;
    struct span number = member_in_any_case(source, victims, "NumPDBViolations");
    if (number.data && !parse_int64(span_json(number), &violations))
        source_fail_type(source, number, "a whole number");
    buffer_printf(out, "],\"NumPDBViolations\":%lld}", (long long)violations);
}

/* A node is rejected by leaving it out. With no pod, every node is kept. */
static void write_result(struct exchange *exchange, const struct preempt_request *request,
                         const struct judged_pod *judged)
{
    struct buffer *body = &exchange->reply->body;
    bool are_whole = !request->meta_victims.data;
    struct scanner s;
    struct text name;
    struct span victims;
    buffer_puts(body, "{\"NodeNameToMetaVictims\":{");
    span_members(&s, &exchange->source, are_whole ? request->victims : request->meta_victims);
    while (span_next_member(&s, &name, &victims)) {
        osfilter_verdict verdict;
        judge_names(judged, &name, 1, &verdict);
        if (verdict != OSFILTER_FITS && !exchange->is_dry_run)
            continue;
        buffer_put_separator(body);
        buffer_put_quoted(body, name);
        write_victims(&exchange->source, victims, are_whole, body);
    }
    buffer_puts(body, "}}");
}

static void answer(struct exchange *exchange)
{
    struct source *source = &exchange->source;
    struct preempt_request request = { 0 };
    read_request(&request, source);
    bool can_keep_all = exchange->is_dry_run && source_ok(source);

    struct judged_pod judged;
    judged_pod_read(&judged, exchange, request.pod, exchange->nodes);
    const char *cause = source_ok(source) ? "no-nodes" : "unreadable";
    if (must_wait_for_nodes(&judged))
        source_fail(source, source->json.data, OSFILTER_ERROR_NO_NODES,
                    "the nodes are not loaded yet");

    if (source_ok(source)) {
        reply_set_outcome(exchange->reply, "judged", "");
        write_result(exchange, &request, &judged);
    } else if (can_keep_all && exchange_recover(exchange, "osfilter cannot judge the request: ")) {
        reply_set_outcome(exchange->reply, "error", cause);
        write_result(exchange, &request, NULL);
    }
    judged_pod_release(&judged);
}

osfilter_status osfilter_extender_preempt(const char *request, size_t len,
                                          const osfilter_nodes *nodes,
                                          const osfilter_options *options, uint32_t flags,
                                          osfilter_reply **out, osfilter_error *error)
{
    struct call call = { request, len, nodes, options, flags, OSFILTER_DRY_RUN };
    return exchange_run(call, answer, out, error);
}
