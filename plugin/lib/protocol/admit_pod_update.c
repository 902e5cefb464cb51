/* Gives back what a pod's update drops of ours, and judges a pod whose last gate is lifted. */
#include "lib/protocol/admission.h"

/* The API server refuses an update that takes anything from a pod's selector, required terms or
 * tolerations. */
struct pod_update {
    struct span old_affinity;
    struct additions stored;   /* ours in the old object, which must stay */
    struct exclusions carried; /* ours in the new one */
    bool was_gated;
    bool lifts_last_gate;
    struct stored_pin old_pin;
};

static void find_our_tolerations(struct admission *a, struct pod_update *update, struct span old)
{
    struct source *source = &a->exchange->source;
    const struct stored_tolerations had =
        tolerations_read(source, old, tolerations_parse(update->old_pin.tolerated));
    a->tolerations = tolerations_read(source, a->spans.spec.tolerations,
                                      had.ours | (a->ours.tolerated & ~had.like_ours));
    a->tolerations.authors |= had.authors;
    a->ours.tolerated = a->tolerations.ours;
    a->counted_on = update->stored.tolerated = had.ours;
}

/* Leaves in `ours` all that either object has. What is stored is whose its own record says, whatever
 * the new one claims: we correct that, and must come to the same answer when called again. */
static struct pod_update read_pod_update(struct admission *a)
{
    struct source *source = &a->exchange->source;
    struct pod_spans old;
    pod_spans_read_at(&old, source, a->request.old_object);
    const struct stored_pin old_pin = stored_pin_read(source, &old);
    const bool was_gated = admission_has_gates(a, &old);
    admission_find_ours(a, a->request.object);
    struct pod_update update = { old.spec.affinity,
                                 our_additions(source, old_pin, &old),
                                 exclusions_in_terms(a->ours),
                                 was_gated,
                                 was_gated && !admission_has_gates(a, &a->spans),
                                 old_pin };
    a->stored_exclusions = update.stored.exclusions = exclusions_in_terms(update.stored);
    if (!exclusions_equal(update.carried, update.stored.exclusions) &&
        has_exclusions(source, &old, update.carried))
        update.carried = (struct exclusions){ 0 };
    a->terraform = terraform_resource_of(source, a->spans.metadata.managed_fields);
    if (old_pin.tolerated.data || admission_heeds_tolerations(a))
        find_our_tolerations(a, &update, old.spec.tolerations);

    /* With no gate, asking for another OS is refused without us too, and the user should know. */
    if (!was_gated && a->found.selector.data && !a->ours.pin.system &&
        !text_equal(a->found.selector, old_pin.selector))
        update.stored.pin = (struct os_pin){ 0 };
    if (old_pin.selector.data)
        a->ours.pin = update.stored.pin;
    if (old_pin.arch_selector.data)
        a->ours.selected = update.stored.selected;
    a->ours.exclusions = exclusions_union(update.stored.exclusions, update.carried);
    return update;
}

/* A DaemonSet's pod has that selector from its template, and no update gives or takes it. */
static void keep_arch_selector(const struct admission *a, const struct pod_update *update,
                               struct pin_change *change)
{
    const struct stored_pin old = update->old_pin;
    if (update->stored.selected) {
        change->wanted.added_arch = old.added_arch;
        change->wanted.excluded = old.excluded;
        if (!a->found.arch_selector.data)
            change->wanted.arch_selector = old.arch_selector;
    } else {
        change->wanted.added_arch = (struct text){ 0 };
        if (a->ours.selected)
            change->wanted.arch_selector = (struct text){ 0 };
    }
}

static void patch_update(struct admission *a, const struct pod_update *update,
                         struct additions wanted)
{
    struct pin_change change = admission_change_of_pin(a, wanted.pin);
    /* A pod that was made from a dump was judged anew, and the dump may be applied again. */
    const bool carries_outdated = !exclusions_are_empty(update->carried) &&
                                  !exclusions_equal(update->carried, update->stored.exclusions) &&
                                  !exclusions_equal(update->carried, wanted.exclusions);
    if (carries_outdated)
        change.removed = update->carried;
    char excluded[EXCLUSIONS_TEXT_SIZE], tolerated[EXCLUSIONS_TEXT_SIZE];
    if (carries_outdated || a->found.added_arch.data || !exclusions_are_empty(wanted.exclusions))
        change.wanted.excluded = exclusions_format(wanted.exclusions, excluded);
    change.restored = update->stored.exclusions;
    change.old_affinity = update->old_affinity;
    for (size_t kind = 0; kind < EXCLUSION_KINDS; kind++) {
        const unsigned values = wanted.exclusions.values[kind];
        if (values != change.restored.values[kind] &&
            (carries_outdated || values != update->carried.values[kind]))
            change.added.values[kind] = values;
    }
    if (wanted.tolerated || tolerations_parse(a->found.tolerated))
        change.wanted.tolerated = tolerations_format(wanted.tolerated, tolerated);
    change.tolerations_removed = a->ours.tolerated & ~wanted.tolerated;
    change.tolerations_added = wanted.tolerated & ~a->tolerations.like_ours;
    keep_arch_selector(a, update, &change);
    admission_write_change(a, &change);
}

void admit_pod_update(struct admission *a)
{
    const struct pod_update update = read_pod_update(a);
    exchange_set_subject(a->exchange, &a->spans.metadata, a->request.namespace);
    reply_set_outcome(a->exchange->reply, "skipped", "other-request");
    a->exchange->denies_conflicts = false; /* A denial would keep the pod gated. */
    if (!admission_read_pod(a))
        return;

    struct additions wanted = { update.was_gated ? a->ours.pin : update.stored.pin,
                                update.stored.exclusions, .tolerated = update.stored.tolerated };
    /* Only a DaemonSet's pod has our selector, and its template was judged. */
    if (update.lifts_last_gate && !update.stored.selected && admission_is_ready(a)) {
        const struct additions earlier = wanted;
        do
            wanted = additions_for_ungated_pod(&a->pod, &a->assessment, a->ours,
                                               update.stored.pin.system);
        while (admission_tolerates_anew(a, &wanted));
        wanted = admission_conclude(a, wanted, earlier);
        if (additions_strand_pod(&a->pod, &a->assessment, wanted))
            warn_of_stranding(a->exchange);
    }
    if (a->is_stopped)
        return;
    patch_update(a, &update, wanted);
    if (a->patch.len > 0 &&
        (!update.was_gated ||
         (pins_equal(wanted.pin, a->ours.pin) && wanted.tolerated == update.stored.tolerated &&
          exclusions_equal(wanted.exclusions, update.stored.exclusions))))
        reply_set_outcome(a->exchange->reply, "patched", "restored");
}
