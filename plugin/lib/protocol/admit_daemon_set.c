/* Pins a DaemonSet's template, and rolls its pods only where the user's own change does. */
#include "lib/protocol/admission.h"
#include "lib/protocol/daemon_set.h"

/* An apply or a replace drops what we added. Adding anything else would roll every pod. */
static void restore_template(struct admission *a, const struct template_update *update)
{
    reply_set_outcome(a->exchange->reply, "patched", "restored");
    buffer_puts(&a->patch, "[{\"op\":\"add\",\"path\":\"/spec/template\",\"value\":");
    buffer_append(&a->patch, update->old.data, update->old.len);
    buffer_puts(&a->patch, "}]");
}

static struct additions previous_additions(struct admission *a,
                                           const struct template_update *update)
{
    struct additions previous = a->ours;
    const struct additions old = recorded_additions(update->old_pin);
    /* An edit may drop only the reason, which decides whether the pin stays. */
    const bool lost_reason =
        old.pin.system && previous.pin.system == old.pin.system && previous.pin.reason.len == 0;
    if (!a->found.selector.data || lost_reason)
        previous.pin = old.pin;
    if (update->old.data) {
        previous.exclusions = old.exclusions;
        previous.selected = old.selected;
    }
    /* Its author has written them, as we asked. */
    if (a->terraform && !a->found.excluded.data &&
        has_exclusions(&a->exchange->source, &a->spans, previous.exclusions))
        previous = (struct additions){ previous.pin };
    return previous;
}

static struct additions wanted_for_template(struct admission *a,
                                            const struct template_update *update)
{
    struct source *source = &a->exchange->source;
    const struct additions previous = previous_additions(a, update);
    const bool has_terms = a->spans.spec.affinity.data &&
                           has_own_terms(source, &a->spans, exclusions_in_terms(a->ours));
    return additions_for_template(&a->pod, &a->assessment, previous, update->has_new_image,
                                  has_terms);
}

/* Takes from `ours` what the user's manifest has, and returns whether there was any. But we may have
 * added it in an earlier call for this same request. That is certain if the old object lacks our
 * record of it, and is assumed if it is just what we would add. */
static bool yield_to_manifest(struct admission *a, const struct daemon_set *daemon_set,
                              const struct template_update *update, struct additions wanted)
{
    struct source *source = &a->exchange->source;
    if (text_is(a->request.operation, "CREATE") ||
        (!a->ours.pin.system && exclude_alike(a->ours, (struct additions){ 0 })))
        return false;
    struct text manager = span_member_string(source, a->request.options, "fieldManager");
    struct applied applied = daemon_set_applied(daemon_set, source, manager, a->ours);
    if (update->old.data) {
        applied.os_selector &= text_equal(update->old_pin.added_os, a->found.added_os);
        applied.exclusions &= text_equal(update->old_pin.excluded, a->found.excluded) &&
                              text_equal(update->old_pin.added_arch, a->found.added_arch);
    }
    applied.os_selector &= wanted.pin.system != a->ours.pin.system;
    applied.exclusions &= !exclude_alike(wanted, a->ours);

    if (applied.os_selector)
        a->ours.pin = (struct os_pin){ 0 };
    if (applied.exclusions)
        a->ours = (struct additions){ a->ours.pin };
    return applied.os_selector || applied.exclusions;
}

static void admit_template(struct admission *a, const struct daemon_set *daemon_set,
                           const struct template_update *update)
{
    admission_find_ours(a, daemon_set->template);
    if (!admission_read_pod(a) || admission_skip(a, a->pod.has_skip_label ? "skip-label" : NULL))
        return;
    if (update->change != AUTHORS_CHANGED && !a->assessment.left_alone) {
        restore_template(a, update);
        return;
    }
    if (!a->assessment.left_alone && admission_stops_for_images(a))
        return;

    struct additions wanted = wanted_for_template(a, update);
    if (yield_to_manifest(a, daemon_set, update, wanted)) {
        if (!admission_read_pod(a))
            return;
        wanted = wanted_for_template(a, update);
    }
    if (!admission_skip(a, a->assessment.left_alone))
        wanted = admission_conclude(a, wanted, previous_additions(a, update));
    admission_patch(a, wanted);
}

void admit_daemon_set(struct admission *a)
{
    struct source *source = &a->exchange->source;
    struct daemon_set daemon_set;
    daemon_set_read(&daemon_set, source, a->request.object);
    exchange_set_subject(a->exchange, &daemon_set.metadata, a->request.namespace);
    bool has_skip_label = span_member(source, daemon_set.metadata.labels, SKIP_LABEL).data;
    if (!source_ok(source) || admission_skip(a, has_skip_label ? "skip-label" : NULL))
        return;

    /* A patch would roll the pods of a DaemonSet that merely got a label or lost a finalizer. */
    struct template_update update = daemon_set_compare(&daemon_set, source, a->request.old_object);
    a->is_template = true;
    a->template = daemon_set.template;
    a->terraform = terraform_resource_of(source, daemon_set.metadata.managed_fields);
    /* Terraform would take even our record for a difference. */
    const bool stands =
        update.change == RECORD_MADE_TRUE || (update.change == RECORD_CHANGED && a->terraform);
    if (update.change == NOTHING_CHANGED)
        reply_set_outcome(a->exchange->reply, "unchanged", "same-template");
    else if (stands)
        reply_set_outcome(a->exchange->reply, "unchanged", "pinned");
    else
        admit_template(a, &daemon_set, &update);
}
