#include "lib/protocol/admission.h"

#include "lib/json/pod_reader.h"
#include "lib/protocol/room.h"

bool admission_read_pod(struct admission *a)
{
    struct source *source = &a->exchange->source;
    struct pod_builder builder;
    pod_release(&a->pod);
    pod_builder_start(&builder, &a->pod, &a->exchange->options);
    builder.os_selector_author = a->ours.pin.system ? AUTHOR_OSFILTER : AUTHOR_USER;
    builder.arch_selector_author = a->ours.selected ? AUTHOR_OSFILTER : AUTHOR_USER;
    builder.exclusions_author =
        exclusions_are_empty(a->ours.exclusions) ? AUTHOR_USER : AUTHOR_OSFILTER;
    builder.stored_exclusions = a->stored_exclusions;
    builder.our_tolerations = a->tolerations.ours;
    for (unsigned left = a->counted_on; left; left &= left - 1)
        node_demands_tolerate(&builder.demands, toleration_of_first((architecture_set)left));
    builder.needs_clues = a->is_template || a->found.added_os.data || a->found.excluded.data;
    a->pod.is_daemon_set_template = a->is_template;
    pod_read(&builder, source, &a->spans);
    if (!source_ok(source))
        return false;
    a->assessment = assess(&a->pod, (struct evidence){ 0 });
    return true;
}

void admission_find_ours(struct admission *a, struct span pod)
{
    pod_spans_read_at(&a->spans, &a->exchange->source, pod);
    a->found = stored_pin_read(&a->exchange->source, &a->spans);
    a->ours = our_additions(&a->exchange->source, a->found, &a->spans);
    if (!a->is_template && admission_heeds_tolerations(a))
        a->tolerations = tolerations_read(&a->exchange->source, a->spans.spec.tolerations,
                                          tolerations_parse(a->found.tolerated));
    a->ours.tolerated = a->tolerations.ours;
}

/* The architectures whose taint only we can let it past. */
static architecture_set offered_architectures(const struct admission *a)
{
    const osfilter_options *options = &a->exchange->options;
    architecture_set offered = 0;
    for (size_t i = 0; i < options->tolerated_architecture_count && !a->is_template; i++)
        offered |= architecture_named(text_from(options->tolerated_architectures[i]));
    return offered & ~a->tolerations.authors;
}

bool admission_skip(struct admission *a, const char *cause)
{
    if (cause)
        reply_set_outcome(a->exchange->reply, "skipped", cause);
    return cause != NULL;
}

bool admission_stops_for_images(struct admission *a)
{
    struct exchange *exchange = a->exchange;
    if (pod_has_its_node(&a->pod) || !a->assessment.listed.runs_on ||
        (a->assessment.has_no_platform && !offered_architectures(a)) ||
        !exchange_list_missing_images(exchange, &a->pod, &a->spans, a->is_template))
        return false;
    a->is_stopped = exchange->stops_for_images;
    if (a->is_stopped)
        reply_set_outcome(exchange->reply, "stopped", "missing-images");
    return a->is_stopped;
}

bool admission_has_gates(struct admission *a, const struct pod_spans *pod)
{
    return pod->spec.scheduling_gates.data &&
           span_has_elements(&a->exchange->source, pod->spec.scheduling_gates);
}

bool admission_is_ready(struct admission *a)
{
    return !admission_skip(a, a->pod.has_skip_label ? "skip-label" : a->assessment.left_alone) &&
           !admission_stops_for_images(a);
}

bool admission_tolerates_anew(struct admission *a, struct additions *wanted)
{
    const architecture_set counted_on = a->counted_on;
    wanted->tolerated =
        pod_has_its_node(&a->pod)
            ? a->ours.tolerated
            : architectures_to_tolerate(&a->pod, &a->assessment, *wanted, offered_architectures(a));
    a->counted_on |= wanted->tolerated;
    wanted->tolerated = a->counted_on;
    return a->counted_on != counted_on && a->pod.images.has_doubt && admission_read_pod(a);
}

/* ---- From what is wanted to the answer ------------------------------------------------------- */

static void report(struct admission *a, struct additions wanted)
{
    struct exchange *exchange = a->exchange;
    const struct assessment *assessment = &a->assessment;
    bool is_called_for = pins_equal(wanted.pin, assessment->pin);

    if (!assessment->listed.runs_on) {
        reply_set_outcome(exchange->reply, "conflict",
                          exchange->denies_conflicts ? "denied" : "warned");
        a->is_denied = exchange->denies_conflicts && !exchange->is_dry_run;
        warn_of_findings(exchange, &a->pod, assessment, ALL_PLATFORMS);
        return;
    }

    if (wanted.pin.system && !pins_equal(wanted.pin, a->ours.pin))
        reply_set_outcome(exchange->reply,
                          is_called_for && assessment->pin_is_guess ? "guessed" : "patched",
                          is_called_for ? assessment->cause : "restored");
    else if (!exclude_alike(wanted, a->ours))
        reply_set_outcome(exchange->reply, "patched", "image");
    else if (has_image_conflict(assessment))
        reply_set_outcome(exchange->reply, "conflict", "image");
    else if (lacks_a_platform(&a->pod, assessment))
        reply_set_outcome(exchange->reply, "conflict", "no-platform");
    else if (wanted.tolerated != a->ours.tolerated)
        reply_set_outcome(exchange->reply, "patched", "toleration");
    else if (!wanted.pin.system && assessment->listed.schedulable == BOTH_SYSTEMS &&
             !assessment->has_no_platform)
        reply_set_outcome(exchange->reply, "unpinned",
                          a->is_gated && assessment->pin_is_guess ? "gated" : assessment->cause);
    else
        reply_set_outcome(exchange->reply, "unchanged", "pinned");

    /* A gated pod gets the rest once its last gate is lifted. */
    warn_of_findings(exchange, &a->pod, assessment,
                     a->is_gated ? assessment->left : platforms_left(assessment, wanted));
    if (assessment->has_no_platform)
        return;
    if (!pod_has_its_node(&a->pod))
        warn_of_unread_images(exchange, &a->pod, offered_architectures(a) & ~wanted.tolerated);
    if (a->is_template || !wanted.pin.system)
        warn_of_other_label(exchange, &a->pod, wanted.pin);
}

static bool is_same_effect(struct additions a, struct additions b)
{
    return a.pin.system == b.pin.system && exclusions_equal(a.exclusions, b.exclusions) &&
           a.tolerated == b.tolerated;
}

static struct additions what_can_be_written(struct admission *a, struct additions wanted,
                                            struct additions earlier)
{
    struct source *source = &a->exchange->source;
    const struct room_inquiry room = { a->request.object, a->template, &a->spans, a->ours };
    if (!a->terraform && has_room_for(source, &room, wanted))
        return wanted;
    const struct additions kept = additions_among(wanted, earlier);
    struct additions with_pin = kept;
    with_pin.pin = wanted.pin;
    return !a->terraform && has_room_for(source, &room, with_pin) ? with_pin : kept;
}

struct additions admission_conclude(struct admission *a, struct additions wanted,
                                    struct additions earlier)
{
    const struct additions written = what_can_be_written(a, wanted, earlier);
    report(a, written);
    if (a->assessment.listed.runs_on && !is_same_effect(written, wanted)) {
        wanted.selected = architecture_to_select(&a->pod, &a->assessment, wanted);
        warn_of_unwritten(a->exchange, wanted, a->terraform);
        if (is_same_effect(written, a->ours))
            admission_skip(a, a->terraform ? "terraform" : "too-large");
    }
    return written;
}

struct pin_change admission_change_of_pin(const struct admission *a, struct os_pin pin)
{
    struct pin_change change = { a->found, a->found, .tolerations = &a->tolerations };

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

void admission_change_architecture(const struct admission *a, struct pin_change *change,
                                   architecture_set selected)
{
    change->wanted.added_arch =
        selected ? text_of(architecture_names[__builtin_ctz(selected)]) : (struct text){ 0 };
    if (selected || a->ours.selected)
        change->wanted.arch_selector = change->wanted.added_arch;
}

void admission_write_change(struct admission *a, const struct pin_change *change)
{
    /* What a gate defers is no news to the pod's author, who never saw it. */
    if (!a->is_gated || a->exchange->is_dry_run)
        warn_of_change(a->exchange, change);
    pin_patch_write(&a->exchange->source, &a->spans, a->is_template ? "/spec/template" : "", change,
                    &a->patch);
}

void admission_patch(struct admission *a, struct additions wanted)
{
    struct pin_change change = admission_change_of_pin(a, wanted.pin);
    char excluded[EXCLUSIONS_TEXT_SIZE], tolerated[EXCLUSIONS_TEXT_SIZE];
    if (a->is_template || (a->assessment.listed.runs_on && !pod_has_its_node(&a->pod))) {
        change.wanted.excluded = exclusions_format(wanted.exclusions, excluded);
        change.removed = exclusions_in_terms(a->ours);
        change.added = exclusions_in_terms(wanted);
        admission_change_architecture(a, &change, wanted.selected);
    }
    if (!a->is_template && !pod_has_its_node(&a->pod)) {
        change.wanted.tolerated = tolerations_format(wanted.tolerated, tolerated);
        change.tolerations_removed = a->ours.tolerated & ~wanted.tolerated;
        change.tolerations_added = wanted.tolerated & ~a->ours.tolerated;
    }
    admission_write_change(a, &change);
    warn_of_lost_nodes(a->exchange, &a->pod, &a->assessment, wanted);
}
