/* Carries out the pin policy on a pod, or on a DaemonSet's template, at admission. */
#include "lib/json/pod_reader.h"
#include "lib/protocol/admission_review.h"
#include "lib/protocol/daemon_set.h"
#include "lib/protocol/warnings.h"
#include "lib/rule/pin_policy.h"

struct admission {
    struct exchange *exchange;
    struct admission_request request;
    struct buffer patch;
    bool is_denied;
    bool is_stopped;

    bool is_template;
    bool is_gated; /* a new pod that has a scheduling gate */
    struct pod_spans spans;
    struct stored_pin found;
    struct additions ours; /* the part of `found` that we added */
    osfilter_pod pod;      /* without that */
    struct assessment assessment;
};

/* False after a fault. */
static bool read_pod(struct admission *a)
{
    struct source *source = &a->exchange->source;
    struct pod_builder builder;
    pod_release(&a->pod);
    pod_builder_start(&builder, &a->pod, &a->exchange->settings);
    builder.os_selector_author = a->ours.pin.system ? AUTHOR_OSFILTER : AUTHOR_USER;
    builder.exclusions_author =
        exclusions_are_empty(a->ours.exclusions) ? AUTHOR_USER : AUTHOR_OSFILTER;
    builder.needs_clues = a->is_template || a->found.added_os.data || a->found.excluded.data;
    a->pod.is_daemon_set_template = a->is_template;
    pod_read(&builder, source, &a->spans);
    if (!source_ok(source))
        return false;
    a->assessment = assess(&a->pod);
    return true;
}

static void find_ours(struct admission *a, struct span pod)
{
    pod_spans_read_at(&a->spans, &a->exchange->source, pod);
    a->found = stored_pin_read(&a->exchange->source, &a->spans);
    a->ours = our_additions(&a->exchange->source, a->found, &a->spans);
}

static bool skip(struct admission *a, const char *cause)
{
    if (cause)
        reply_set_outcome(a->exchange->reply, "skipped", cause);
    return cause != NULL;
}

/* Lists the images that the answer lacks, and says whether the host wants to fetch them first. */
static bool stops_for_images(struct admission *a)
{
    struct exchange *exchange = a->exchange;
    if (pod_has_its_node(&a->pod) || !a->assessment.runs_on || a->assessment.has_no_platform ||
        !exchange_list_missing_images(exchange, &a->pod, &a->spans, a->is_template))
        return false;
    a->is_stopped = exchange->stops_for_images;
    if (a->is_stopped)
        reply_set_outcome(exchange->reply, "stopped", "missing-images");
    return a->is_stopped;
}

/* ---- From what is wanted to the answer ------------------------------------------------------- */

static bool pins_equal(struct os_pin a, struct os_pin b)
{
    return a.system == b.system && text_equal(a.reason, b.reason);
}

static void report(struct admission *a, struct additions wanted)
{
    struct exchange *exchange = a->exchange;
    const struct assessment *assessment = &a->assessment;
    bool is_called_for = pins_equal(wanted.pin, assessment->pin);

    if (!assessment->runs_on) {
        reply_set_outcome(exchange->reply, "conflict",
                          exchange->denies_conflicts ? "denied" : "warned");
        a->is_denied = exchange->denies_conflicts && !exchange->is_dry_run;
        warn_of_os_conflict(exchange, &a->pod, assessment);
        return;
    }

    if (wanted.pin.system && !pins_equal(wanted.pin, a->ours.pin))
        reply_set_outcome(exchange->reply,
                          is_called_for && assessment->pin_is_guess ? "guessed" : "patched",
                          is_called_for ? assessment->cause : "restored");
    else if (!exclusions_equal(wanted.exclusions, a->ours.exclusions))
        reply_set_outcome(exchange->reply, "patched", "image");
    else if (has_image_conflict(assessment))
        reply_set_outcome(exchange->reply, "conflict", "image");
    else if (assessment->has_no_platform && !is_idle(&a->pod, assessment))
        reply_set_outcome(exchange->reply, "conflict", "no-platform");
    else if (!wanted.pin.system && assessment->schedulable == BOTH_SYSTEMS &&
             !assessment->has_no_platform)
        reply_set_outcome(exchange->reply, "unpinned",
                          a->is_gated && assessment->pin_is_guess ? "gated" : assessment->cause);
    else
        reply_set_outcome(exchange->reply, "unchanged", "pinned");

    if (assessment->has_no_platform) {
        warn_of_no_platform(exchange, &a->pod);
        return;
    }
    if (has_image_conflict(assessment))
        warn_of_image_conflict(exchange, &a->pod, assessment);
    if (!pod_has_its_node(&a->pod)) {
        const struct additions in_the_end = { assessment->pin, assessment->exclusions };
        warn_of_platforms_left(exchange, &a->pod, assessment, a->is_gated ? in_the_end : wanted);
        warn_of_unread_images(exchange, &a->pod);
    }
    if (a->is_template || !wanted.pin.system)
        warn_of_other_label(exchange, &a->pod, wanted.pin);
}

static struct pin_change change_of_pin(const struct admission *a, struct os_pin pin)
{
    struct pin_change change = { a->found, a->found };

    /* A selector that is not ours stays. A template loses any record that is no longer true. */
    if (pin.system) {
        change.wanted.selector = change.wanted.added_os = system_text(pin.system);
        change.wanted.reason = pin.reason;
    } else if (a->ours.pin.system || a->is_template) {
        change.wanted.selector = a->ours.pin.system ? (struct text){ 0 } : a->found.selector;
        change.wanted.added_os = change.wanted.reason = (struct text){ 0 };
    }
    return change;
}

static void write_change(struct admission *a, const struct pin_change *change)
{
    /* What a gate defers is no news to the pod's author, who never saw it. */
    if (!a->is_gated || a->exchange->is_dry_run)
        warn_of_change(a->exchange, change);
    pin_patch_write(&a->exchange->source, &a->spans, a->is_template ? "/spec/template" : "", change,
                    &a->patch);
}

static void patch(struct admission *a, struct additions wanted)
{
    struct pin_change change = change_of_pin(a, wanted.pin);
    char excluded[EXCLUSIONS_TEXT_SIZE];
    if (a->is_template || (a->assessment.runs_on && !pod_has_its_node(&a->pod))) {
        change.wanted.excluded = exclusions_format(wanted.exclusions, excluded);
        change.removed = a->ours.exclusions;
        change.added = wanted.exclusions;
    }
    write_change(a, &change);
}

/* ---- Pods ------------------------------------------------------------------------------------ */

static bool has_gates(struct admission *a, const struct pod_spans *pod)
{
    return pod->spec.scheduling_gates.data &&
           span_has_elements(&a->exchange->source, pod->spec.scheduling_gates);
}

/* False if the pod is left alone, or has to wait for its images. */
static bool is_ready_to_judge(struct admission *a)
{
    return !skip(a, a->pod.has_skip_label ? "skip-label" : a->assessment.left_alone) &&
           !stops_for_images(a);
}

static void admit_pod(struct admission *a)
{
    find_ours(a, a->request.object);
    exchange_set_subject(a->exchange, &a->spans.metadata, a->request.namespace);
    a->is_gated = has_gates(a, &a->spans);
    if (!read_pod(a) || !is_ready_to_judge(a))
        return;
    const struct additions wanted =
        a->is_gated ? additions_for_gated_pod(
                          &a->pod, &a->assessment, a->ours,
                          has_own_terms(&a->exchange->source, &a->spans, a->ours.exclusions))
                    : additions_for_pod(&a->pod, &a->assessment, a->ours);
    report(a, wanted);
    patch(a, wanted);
}

/* ---- Pod updates ----------------------------------------------------------------------------- */

/* The API server refuses an update that takes anything from a pod's selector or required terms. */
struct pod_update {
    struct span old_affinity;
    struct additions stored;   /* ours in the old object, which must stay */
    struct exclusions carried; /* ours in the new one */
    bool was_gated;
    bool lifts_last_gate;
};

/* Leaves in `ours` all that either object has. */
static struct pod_update read_pod_update(struct admission *a)
{
    struct source *source = &a->exchange->source;
    struct pod_spans old;
    pod_spans_read_at(&old, source, a->request.old_object);
    const struct stored_pin old_pin = stored_pin_read(source, &old);
    const bool was_gated = has_gates(a, &old);
    find_ours(a, a->request.object);
    struct pod_update update = { old.spec.affinity, our_additions(source, old_pin, &old),
                                 a->ours.exclusions, was_gated,
                                 was_gated && !has_gates(a, &a->spans) };

    /* With no gate, asking for another OS is refused without us too, and the user should know. */
    if (!was_gated && a->found.selector.data && !a->ours.pin.system &&
        !text_equal(a->found.selector, old_pin.selector))
        update.stored.pin = (struct os_pin){ 0 };
    if (old_pin.selector.data)
        a->ours.pin = update.stored.pin;
    a->ours.exclusions = exclusions_union(update.stored.exclusions, update.carried);
    return update;
}

static void patch_update(struct admission *a, const struct pod_update *update,
                         struct additions wanted)
{
    struct pin_change change = change_of_pin(a, wanted.pin);
    /* A pod that was made from a dump was judged anew, and the dump may be applied again. */
    const struct span affinity = a->spans.spec.affinity;
    const bool carries_outdated =
        !update->was_gated && !exclusions_equal(update->carried, wanted.exclusions) &&
        !exclusions_are_empty(update->carried) &&
        !text_equal((struct text){ affinity.data, affinity.len },
                    (struct text){ update->old_affinity.data, update->old_affinity.len });
    if (carries_outdated)
        change.removed = update->carried;
    char excluded[EXCLUSIONS_TEXT_SIZE];
    if (carries_outdated || !exclusions_are_empty(wanted.exclusions))
        change.wanted.excluded = exclusions_format(wanted.exclusions, excluded);
    change.restored = update->stored.exclusions;
    change.old_affinity = update->old_affinity;
    for (size_t kind = 0; kind < EXCLUSION_KINDS; kind++) {
        const unsigned values = wanted.exclusions.values[kind];
        if (values != change.restored.values[kind] && values != update->carried.values[kind])
            change.added.values[kind] = values;
    }
    write_change(a, &change);
}

static void admit_pod_update(struct admission *a)
{
    const struct pod_update update = read_pod_update(a);
    exchange_set_subject(a->exchange, &a->spans.metadata, a->request.namespace);
    reply_set_outcome(a->exchange->reply, "skipped", "other-request");
    a->exchange->denies_conflicts = false; /* A denial would keep the pod gated. */
    if (!read_pod(a))
        return;

    struct additions wanted = { update.was_gated ? a->ours.pin : update.stored.pin,
                                update.stored.exclusions };
    if (update.lifts_last_gate && is_ready_to_judge(a)) {
        wanted =
            additions_for_ungated_pod(&a->pod, &a->assessment, a->ours, update.stored.pin.system);
        report(a, wanted);
        if (additions_strand_pod(&a->pod, &a->assessment, wanted))
            warn_of_stranding(a->exchange);
    }
    if (a->is_stopped)
        return;
    patch_update(a, &update, wanted);
    if (a->patch.len > 0 &&
        (!update.was_gated || (pins_equal(wanted.pin, a->ours.pin) &&
                               exclusions_equal(wanted.exclusions, update.stored.exclusions))))
        reply_set_outcome(a->exchange->reply, "patched", "restored");
}

/* ---- DaemonSets ------------------------------------------------------------------------------ */

/* An apply or a replace drops what we added. Adding anything else would roll every pod. */
static void restore_template(struct admission *a, const struct template_update *update)
{
    reply_set_outcome(a->exchange->reply, "patched", "restored");
    buffer_puts(&a->patch, "[{\"op\":\"add\",\"path\":\"/spec/template\",\"value\":");
    buffer_append(&a->patch, update->old.data, update->old.len);
    buffer_puts(&a->patch, "}]");
}

static struct additions wanted_for_template(const struct admission *a,
                                            const struct template_update *update)
{
    struct additions previous = a->ours;
    const struct os_pin old = our_os_pin(update->old_pin);
    /* An edit may drop only the reason, which decides whether the pin stays. */
    const bool lost_reason =
        old.system && previous.pin.system == old.system && previous.pin.reason.len == 0;
    if (!a->found.selector.data || lost_reason)
        previous.pin = old;
    if (update->old.data)
        previous.exclusions = exclusions_parse(update->old_pin.excluded);
    return additions_for_template(&a->pod, &a->assessment, previous, update->has_new_image);
}

/* Takes from `ours` what the user's manifest has, and returns whether there was any. But we may have
 * added it in an earlier call for this same request. That is certain if the old object lacks our
 * record of it, and is assumed if it is just what we would add. */
static bool yield_to_manifest(struct admission *a, const struct daemon_set *daemon_set,
                              const struct template_update *update, struct additions wanted)
{
    struct source *source = &a->exchange->source;
    if (text_is(a->request.operation, "CREATE") ||
        (!a->ours.pin.system && exclusions_are_empty(a->ours.exclusions)))
        return false;
    struct text manager = span_member_string(source, a->request.options, "fieldManager");
    struct applied applied = daemon_set_applied(daemon_set, source, manager, a->ours.exclusions);
    if (update->old.data) {
        applied.os_selector &= text_equal(update->old_pin.added_os, a->found.added_os);
        applied.exclusions &= text_equal(update->old_pin.excluded, a->found.excluded);
    }
    applied.os_selector &= wanted.pin.system != a->ours.pin.system;
    applied.exclusions &= !exclusions_equal(wanted.exclusions, a->ours.exclusions);

    if (applied.os_selector)
        a->ours.pin = (struct os_pin){ 0 };
    if (applied.exclusions)
        a->ours.exclusions = (struct exclusions){ 0 };
    return applied.os_selector || applied.exclusions;
}

static void admit_template(struct admission *a, const struct daemon_set *daemon_set,
                           const struct template_update *update)
{
    find_ours(a, daemon_set->template);
    if (!read_pod(a) || skip(a, a->pod.has_skip_label ? "skip-label" : NULL))
        return;
    if (update->is_same_but_for_ours && !a->assessment.left_alone) {
        restore_template(a, update);
        return;
    }
    if (!a->assessment.left_alone && stops_for_images(a))
        return;

    struct additions wanted = wanted_for_template(a, update);
    if (yield_to_manifest(a, daemon_set, update, wanted)) {
        if (!read_pod(a))
            return;
        wanted = wanted_for_template(a, update);
    }
    if (!skip(a, a->assessment.left_alone))
        report(a, wanted);
    patch(a, wanted);
}

static void admit_daemon_set(struct admission *a)
{
    struct source *source = &a->exchange->source;
    struct daemon_set daemon_set;
    daemon_set_read(&daemon_set, source, a->request.object);
    exchange_set_subject(a->exchange, &daemon_set.metadata, a->request.namespace);
    bool has_skip_label = span_member(source, daemon_set.metadata.labels, SKIP_LABEL).data;
    if (!source_ok(source) || skip(a, has_skip_label ? "skip-label" : NULL))
        return;

    /* A patch would roll the pods of a DaemonSet that merely got a label or lost a finalizer. */
    struct template_update update = daemon_set_compare(&daemon_set, source, a->request.old_object);
    a->is_template = true;
    if (update.is_same)
        reply_set_outcome(a->exchange->reply, "unchanged", "same-template");
    else
        admit_template(a, &daemon_set, &update);
}

/* ---- The request ----------------------------------------------------------------------------- */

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
        skip(a, "other-request");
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
    const uint32_t known = OSFILTER_DRY_RUN | OSFILTER_DENY_CONFLICTS | OSFILTER_STOP_FOR_IMAGES |
                           OSFILTER_LIST_ALL_IMAGES;
    return exchange_run((struct call){ request, len, NULL, options, flags, known }, answer, out,
                        error);
}
