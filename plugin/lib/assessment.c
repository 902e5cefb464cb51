/* The ABI of assessments. */
#include <stdlib.h>

#include "lib/arguments.h"
#include "lib/rule/finding_text.h"
#include "lib/rule/move.h"
#include "lib/rule/refusal.h"
#include "lib/rule/remedy.h"

/* What the caller is given, and all that it points to. */
struct handed_assessment {
    osfilter_assessment shown;
    osfilter_platforms platforms;
    struct remedies remedies;
    const osfilter_finding *pointers[RULE_COUNT];
    osfilter_finding findings[RULE_COUNT];
    osfilter_move move;
    struct buffer messages; /* each with a terminator */
    size_t images[];
};

static osfilter_status context_read(osfilter_context *context, const osfilter_context *given,
                                    osfilter_error *error)
{
    *context = (osfilter_context){ 0 };
    osfilter_status status =
        given ? copy_sized(context, sizeof *context, given, "context", error) : OSFILTER_OK;
    if (status != OSFILTER_OK)
        return status;
    if (context->has_marked_pin > 1)
        return error_set(error, OSFILTER_ERROR_ARGUMENT, "context.has_marked_pin is not 0 or 1");
    if (!is_text(context->pod_path) ||
        !are_texts(context->ignored_rules, context->ignored_rule_count))
        return refuse_null(error, "a string in context");
    return OSFILTER_OK;
}

static void fill_findings(struct handed_assessment *out, const struct findings *found,
                          const osfilter_context *context, struct wording wording)
{
    size_t starts[RULE_COUNT], *next_image = out->images;
    for (size_t i = 0; i < found->count; i++) {
        const struct finding *finding = wording.finding = &found->items[i];
        out->pointers[i] = &out->findings[i];
        out->findings[i] = (osfilter_finding){
            .rule = &finding->rule->shown,
            .is_error = finding->is_error,
            .is_silenced = is_rule_ignored(context, finding->rule->shown.name),
            .platforms = finding->platforms,
            .images = next_image,
            .image_count = (size_t)__builtin_popcountll(finding->images),
            .remedy = finding->needs ? &out->remedies.advice.shown : NULL,
        };
        for (uint64_t left = finding->images; left; left &= left - 1)
            *next_image++ = (size_t)__builtin_ctzll(left);
        starts[i] = out->messages.len;
        finding->rule->describe(&wording);
        buffer_putc(&out->messages, '\0');
    }
    for (size_t i = 0; i < found->count && !out->messages.failed; i++)
        out->findings[i].message = out->messages.data + starts[i];
}

static void fill_summary(struct handed_assessment *out, const osfilter_pod *pod,
                         const struct assessment *a, size_t finding_count)
{
    out->platforms.list = a->list;
    platforms_name_all(&out->platforms);
    out->shown = (osfilter_assessment){
        .findings = out->pointers,
        .finding_count = finding_count,
        .platforms = &out->platforms,
        .schedulable = a->table.sets[SCHEDULABLE],
        .admitted = a->table.sets[ADMITTED],
        .fitting = a->table.sets[SURE],
        .doubtful = fit_table_only(a->table, FITTING),
        .excluded = platform_list_excluded(&a->list, pod->recorded),
        .remedy = &out->remedies.advice.shown,
        .fix = &out->remedies.fix.shown,
        .preventive_fix = &out->remedies.preventive_fix.shown,
        .linux_ruled_out_by = ruled_out_by(pod, OSFILTER_LINUX),
        .windows_ruled_out_by = ruled_out_by(pod, OSFILTER_WINDOWS),
        .guess_cause = a->guess.cause,
        .left_alone = a->left_alone,
        .guessed = a->guess.system,
        .has_skip_label = pod->has_skip_label,
    };
}

/* The indexes of images, and then the label. */
static size_t room_for_move(const osfilter_pod *pod)
{
    return pod->destination ? move_index_count(pod) * sizeof(size_t) +
                                  symbols_size(&pod->selection.other_label, 1)
                            : 0;
}

static void fill_move(struct handed_assessment *out, const osfilter_pod *pod,
                      const struct assessment *a, size_t *room)
{
    struct symbol label = pod->selection.other_label;
    symbols_move(&label, 1, (char *)(room + move_index_count(pod)));
    out->move = move_of(pod, a, room);
    out->move.other_label = out->move.other_label ? label.data : NULL;
    out->shown.to_destination = &out->move;
}

osfilter_status osfilter_pod_assess(const osfilter_pod *pod, const osfilter_context *context,
                                    osfilter_assessment **out, osfilter_error *error)
{
    if (!out)
        return refuse_null(error, "out");
    *out = NULL;
    if (!pod)
        return refuse_null(error, "pod");
    osfilter_context checked;
    osfilter_status status = context_read(&checked, context, error);
    if (status != OSFILTER_OK)
        return status;

    const struct assessment a =
        assess(pod, (struct evidence){ checked.seen_running, checked.seen_failing,
                                       checked.has_marked_pin });
    const struct findings found = findings_of(pod, &a, ALL_PLATFORMS);
    size_t image_count = 0;
    for (size_t i = 0; i < found.count; i++)
        image_count += (size_t)__builtin_popcountll(found.items[i].images);
    struct handed_assessment *handed =
        malloc(sizeof *handed + image_count * sizeof(size_t) + room_for_move(pod));
    if (!handed)
        return error_no_memory(error);

    handed->messages = (struct buffer){ 0 };
    fill_summary(handed, pod, &a, found.count);
    if (pod->destination)
        fill_move(handed, pod, &a, handed->images + image_count);
    const struct wording wording = { &handed->messages, pod, &a,
                                     .pod_path = text_from(checked.pod_path) };
    fill_findings(handed, &found, &checked, wording);
    if (!remedies_fill(&handed->remedies, pod, &a, &found, &checked) || handed->messages.failed) {
        osfilter_assessment_free(&handed->shown);
        return error_no_memory(error);
    }
    *out = &handed->shown;
    return error_clear(error);
}

void osfilter_assessment_free(osfilter_assessment *assessment)
{
    struct handed_assessment *handed = (struct handed_assessment *)assessment;
    if (!handed)
        return;
    buffer_free(&handed->messages);
    remedies_release(&handed->remedies);
    free(handed);
}
