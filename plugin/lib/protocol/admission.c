/* Decides what becomes of a pod, or of a DaemonSet's template, at admission. */
#include "lib/protocol/admission_review.h"
#include "lib/protocol/daemon_set.h"
#include "lib/protocol/pin_patch.h"
#include "lib/protocol/reply.h"
#include "lib/rule/assess.h"

#define SKIP_LABEL "osfilter/skip"

struct admission {
    struct exchange *exchange;
    struct review review;
    struct pod_fields pod;
    const char *root; /* the JSON Pointer of `pod` */
    struct buffer patch;
    bool is_denied;
};

static bool has_skip_label(struct source *source, const struct pod_metadata *metadata)
{
    return span_member(source, metadata->labels, SKIP_LABEL).data != NULL;
}

/* Returns why the pod is left alone, or NULL. */
static const char *cause_to_skip(struct source *source, const struct pod_fields *pod)
{
    if (has_skip_label(source, &pod->metadata))
        return "skip-label";
    if (span_member(source, pod->metadata.annotations, "kubernetes.io/config.mirror").data)
        return "mirror-pod";
    /* A virtual node may have only the beta label, so our selector would shut the pod out. */
    if (tolerates_virtual_nodes(source, pod->spec.tolerations))
        return "virtual-node";
    return NULL;
}

static void report_conflict(struct admission *a, const osfilter_assessment *assessment)
{
    struct exchange *exchange = a->exchange;
    reply_set_outcome(exchange->reply, "conflict",
                      exchange->denies_conflicts ? "denied" : "warned");
    a->is_denied = exchange->denies_conflicts && !exchange->is_dry_run;
    buffer_printf(&exchange->reply->message,
                  "osfilter%s: the pod runs on no OS: %s rules out linux, and %s rules out windows",
                  exchange->denies_conflicts && exchange->is_dry_run ? " would deny this" : "",
                  assessment->linux_ruled_out_by, assessment->windows_ruled_out_by);
}

/* Empty after a fault. */
static osfilter_assessment assess_pod(struct admission *a, const char **pin_cause)
{
    osfilter_assessment assessment = { 0 };
    osfilter_pod pod;
    pod_digest(&pod, &a->exchange->source, &a->pod, &a->exchange->options);
    if (source_ok(&a->exchange->source))
        assessment = assess(&pod, pin_cause);
    pod_release(&pod);
    return assessment;
}

/* Sets the outcome, and returns the pin that the pod should have, or `otherwise`. */
static struct pin decide(struct admission *a, struct pin otherwise)
{
    osfilter_reply *reply = a->exchange->reply;
    const char *pin_cause = NULL;
    const osfilter_assessment assessment = assess_pod(a, &pin_cause);
    if (!source_ok(&a->exchange->source))
        return otherwise;

    osfilter_systems runs_on = assessment.admitted & assessment.schedulable;
    if (assessment.pin) {
        reply_set_outcome(reply, pin_cause ? "patched" : "guessed",
                          pin_cause ? pin_cause : assessment.guess_cause);
        struct text os = text_of(system_name(assessment.pin));
        return (struct pin){ os, os, text_of(assessment.pin_reason) };
    }
    if (runs_on == 0)
        report_conflict(a, &assessment);
    else if (runs_on == BOTH_SYSTEMS)
        reply_set_outcome(reply, "unpinned", assessment.guess_cause);
    else
        reply_set_outcome(reply, "unchanged", "pinned");
    return otherwise;
}

/* A first pin is the webhook's whole purpose, and goes unremarked. Any other change is told. */
static void tell_of_change(struct exchange *exchange, struct pin found, struct pin wanted)
{
    struct buffer *message = &exchange->reply->message;
    if (text_equal(found.selector, wanted.selector) || message->len > 0)
        return;
    if (!found.selector.data && !exchange->is_dry_run)
        return;
    const char *lead = exchange->is_dry_run ? "osfilter would" : "osfilter will";
    if (wanted.selector.data)
        buffer_printf(message, "%s set nodeSelector " OS_LABEL "=%.*s (%.*s)", lead,
                      TEXT_ARGS(wanted.selector), TEXT_ARGS(wanted.reason));
    else
        buffer_printf(message, "%s remove the nodeSelector " OS_LABEL " that it added", lead);
}

static void change_pin(struct admission *a, struct pin found, struct pin wanted)
{
    if (!source_ok(&a->exchange->source))
        return;
    tell_of_change(a->exchange, found, wanted);
    if (!a->exchange->is_dry_run)
        pin_write_patch(&a->pod, a->root, found, wanted, &a->patch);
}

static bool is_skipped(struct admission *a)
{
    const char *cause = cause_to_skip(&a->exchange->source, &a->pod);
    if (cause)
        reply_set_outcome(a->exchange->reply, "skipped", cause);
    return cause != NULL;
}

static void admit_pod(struct admission *a)
{
    struct source *source = &a->exchange->source;
    a->root = "";
    pod_fields_read_span(&a->pod, source, a->review.object);
    exchange_set_subject(a->exchange, &a->pod.metadata, a->review.namespace);
    if (is_skipped(a))
        return;
    struct pin found = pin_read(source, &a->pod);
    change_pin(a, found, decide(a, found));
}

/* Our record outlives an apply, so by itself it does not show that the selector is still ours. */
static bool is_our_selector(struct admission *a, const struct daemon_set *daemon_set,
                            struct pin found)
{
    struct source *source = &a->exchange->source;
    if (!pin_is_ours(found))
        return false;
    struct text manager = span_member_string(source, a->review.options, "fieldManager");
    if (!daemon_set_applied_os_selector(daemon_set, source) &&
        !daemon_set_selector_is_managed_by(daemon_set, source, manager))
        return true;

    /* Then it is the user's, unless we added it a moment ago and are being called again. */
    const char *pin_cause;
    a->pod.without_os_selector = true;
    osfilter_systems pin = assess_pod(a, &pin_cause).pin;
    return pin && text_is(found.selector, system_name(pin));
}

static void admit_daemon_set(struct admission *a)
{
    struct source *source = &a->exchange->source;
    struct daemon_set daemon_set;
    daemon_set_read(&daemon_set, source, a->review.object);
    exchange_set_subject(a->exchange, &daemon_set.metadata, a->review.namespace);
    if (!source_ok(source))
        return;
    if (has_skip_label(source, &daemon_set.metadata)) {
        reply_set_outcome(a->exchange->reply, "skipped", "skip-label");
        return;
    }
    /* A patch would roll the pods of a DaemonSet that merely got a label or lost a finalizer. */
    if (daemon_set_had_template(&daemon_set, source, a->review.old_object)) {
        reply_set_outcome(a->exchange->reply, "unchanged", "same-template");
        return;
    }
    a->root = "/spec/template";
    pod_fields_read_span(&a->pod, source, daemon_set.template);
    if (is_skipped(a))
        return;

    /* `kubectl apply` keeps our selector when the user changes the OS, so the template is judged
     * without it. A selector that is not ours stays, and any record of ours goes. */
    struct pin found = pin_read(source, &a->pod);
    struct pin unpinned = { 0 };
    a->pod.without_os_selector = is_our_selector(a, &daemon_set, found);
    if (!a->pod.without_os_selector)
        unpinned.selector = found.selector;
    struct pin wanted = decide(a, unpinned);
    if (wanted.added_os.data && text_equal(found.selector, wanted.selector) &&
        text_equal(found.reason, wanted.reason))
        reply_set_outcome(a->exchange->reply, "unchanged", "pinned");
    change_pin(a, found, wanted);
}

static void admit(struct admission *a)
{
    const struct review *review = &a->review;
    bool is_create = text_is(review->operation, "CREATE");
    bool is_pod = text_is(review->group, "") && text_is(review->kind, "Pod") && is_create;
    bool is_daemon_set = text_is(review->group, "apps") && text_is(review->kind, "DaemonSet") &&
                         (is_create || text_is(review->operation, "UPDATE"));

    struct source *source = &a->exchange->source;
    if (review->sub_resource.len > 0 || !(is_pod || is_daemon_set))
        reply_set_outcome(a->exchange->reply, "skipped", "other-request");
    else if (!review->object.data)
        source_fail(source, source->json.data, OSFILTER_ERROR_FIELD, "there is no request.object");
    else if (is_pod)
        admit_pod(a);
    else
        admit_daemon_set(a);
}

static void answer(struct exchange *exchange)
{
    osfilter_reply *reply = exchange->reply;
    struct admission a = { .exchange = exchange };
    review_read(&a.review, &exchange->source);
    if (!source_ok(&exchange->source))
        return;

    /* We must never be why a cluster cannot start pods. */
    admit(&a);
    if (exchange_recover(exchange, "osfilter left this alone, as it cannot read it: "))
        reply_set_outcome(reply, "unreadable", "");

    struct response response = { a.is_denied, buffer_text(&reply->message), buffer_text(&a.patch) };
    review_write_response(&a.review, response, &reply->body);
    reply->body.failed |= a.patch.failed;
    buffer_free(&a.patch);
}

osfilter_status osfilter_admission_review(const char *request, size_t len,
                                          const osfilter_options *options, uint32_t flags,
                                          osfilter_reply **out, osfilter_error *error)
{
    struct call call = {
        request, len, NULL, options, flags, OSFILTER_DRY_RUN | OSFILTER_DENY_CONFLICTS,
    };
    return exchange_run(call, answer, out, error);
}
