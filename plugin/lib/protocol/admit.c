/* The ABI of admission: from a review to its answer. */
#include "lib/protocol/admission.h"

static struct additions wanted_for_pod(struct admission *a)
{
    if (!a->is_gated)
        return additions_for_pod(&a->pod, &a->assessment, a->ours);
    return additions_for_gated_pod(
        &a->pod, &a->assessment, a->ours,
        has_own_terms(&a->exchange->source, &a->spans, exclusions_in_terms(a->ours)));
}

static void admit_pod(struct admission *a)
{
    admission_find_ours(a, a->request.object);
    exchange_set_subject(a->exchange, &a->spans.metadata, a->request.namespace);
    a->terraform = terraform_resource_of(&a->exchange->source, a->spans.metadata.managed_fields);
    a->is_gated = admission_has_gates(a, &a->spans);
    if (!admission_read_pod(a) || !admission_is_ready(a))
        return;
    struct additions wanted;
    do
        wanted = wanted_for_pod(a);
    while (admission_tolerates_anew(a, &wanted));
    admission_patch(a, admission_conclude(a, wanted, a->ours));
}

static void admit(struct admission *a)
{
    const struct admission_request *request = &a->request;
    bool is_create = text_is(request->operation, "CREATE");
    bool is_update = text_is(request->operation, "UPDATE");
    bool is_pod = text_is(request->group, "") && text_is(request->kind, "Pod") &&
                  (is_create || (is_update && request->old_object.data));
    bool is_daemon_set = text_is(request->group, "apps") && text_is(request->kind, "DaemonSet") &&
                         (is_create || is_update);

    struct source *source = &a->exchange->source;
    if (request->sub_resource.len > 0 || !(is_pod || is_daemon_set))
        admission_skip(a, "other-request");
    else if (!request->object.data)
        source_fail(source, source->json.data, OSFILTER_ERROR_FIELD, "there is no request.object");
    else if (is_pod && is_create)
        admit_pod(a);
    else if (is_pod)
        admit_pod_update(a);
    else
        admit_daemon_set(a);
}

static void answer(struct exchange *exchange)
{
    osfilter_reply *reply = exchange->reply;
    struct admission a = { .exchange = exchange };
    admission_request_read(&a.request, &exchange->source);
    if (!source_ok(&exchange->source))
        return;

    /* With one platform there is nowhere else to send a pod, so no registry need be asked, unless
     * the pod has a taint to get past. */
    osfilter_options *options = &exchange->options;
    if (options->platforms && options->platforms->list.count == 1 &&
        (options->tolerated_architecture_count == 0 || !text_is(a.request.kind, "Pod")))
        options->images = NULL;

    /* We must never be why a cluster cannot start pods. */
    admit(&a);
    if (!source_ok(&exchange->source)) {
        reply->message.len = a.patch.len = 0;
        a.is_denied = a.is_stopped = false;
    }
    if (exchange->is_dry_run)
        a.patch.len = 0;
    if (exchange_recover(exchange, "osfilter left this alone, as it cannot read it: "))
        reply_set_outcome(reply, "unreadable", "");

    const struct admission_response response = { a.is_denied, buffer_text(&reply->message),
                                                 buffer_text(&a.patch) };
    if (!a.is_stopped)
        admission_response_write(&a.request, response, &reply->body);
    reply->body.failed |= a.patch.failed;
    buffer_free(&a.patch);
    pod_release(&a.pod);
}

osfilter_status osfilter_admission_review(const char *request, size_t len,
                                          const osfilter_options *options, uint32_t flags,
                                          osfilter_reply **out, osfilter_error *error)
{
    const uint32_t known = OSFILTER_DRY_RUN | OSFILTER_DENY_CONFLICTS | OSFILTER_STOP_FOR_IMAGES;
    return exchange_run((struct call){ request, len, NULL, options, flags, known }, answer, out,
                        error);
}
