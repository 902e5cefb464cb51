#include "lib/rule/move.h"

#include "lib/rule/schedulable.h"

static osfilter_systems destination_system(const osfilter_pod *pod)
{
    return platform_list_systems(pod->destination, ALL_PLATFORMS);
}

/* The first evidence that names an OS decides, in the usual order. */
static osfilter_systems systems_meant(const osfilter_pod *pod, const struct assessment *a)
{
    const osfilter_systems running = platform_list_systems(&a->list, a->seen.running);
    const osfilter_systems evidence[] = {
        a->anywhere.runs_on,
        a->anywhere.fits_on,
        running == BOTH_SYSTEMS ? destination_system(pod) : running,
        pod->guess.system,
    };
    for (size_t i = 0; i < COUNT_OF(evidence); i++)
        if (is_one_system(evidence[i]))
            return evidence[i];
    return BOTH_SYSTEMS;
}

static bool selects_destination(const osfilter_pod *pod, struct selection selection)
{
    const struct listed_platform to = pod->destination->entries[0];
    char room[WINDOWS_VERSION_SIZE];
    const struct symbol build = build_label(row_build(pod->destination, to.row), room);
    return schedulable_architectures(&selection, row_system(to.row), &build) >> to.architecture & 1;
}

/* NULL if nothing does. */
static const char *what_keeps_it_off(const osfilter_pod *pod)
{
    struct selection selector = pod->selection;
    selector.needs_term = false;
    struct selection own_selector = selector;
    own_selector.selected_labels = selector.own_labels;
    const struct symbol *outer = &pod->namespace_architecture;

    if (platform_list_excluded(pod->destination, pod->recorded))
        return "webhook";
    if (!selects_destination(pod, own_selector))
        return "node-selector";
    if (!selects_destination(pod, selector))
        return "runtime-class";
    if (!selects_destination(pod, pod->selection))
        return "affinity";
    if (symbol_is_set(outer) &&
        !platform_list_with(pod->destination, BOTH_SYSTEMS, architecture_named(symbol_text(outer))))
        return "namespace-selector";
    if (pod->survey.at_destination == NAMESPACE_SELECTS_NO_NODE)
        return "namespace-selector";
    if (pod->names_its_hosts && pod->survey.at_destination != SELECTS_SOME_NODE)
        return "node-name";
    return pod->survey.at_destination == SELECTS_NO_NODE ? "other-label" : NULL;
}

static void sort_images(const osfilter_pod *pod, const struct assessment *a, size_t *room,
                        osfilter_move *move)
{
    const struct pod_images *images = &pod->images;
    const enum leniency leniency =
        platform_list_systems(&a->list, a->settled) & destination_system(pod)
            ? settled_leniency(pod)
            : POSSIBLY;
    size_t *unfit = room, *unknown = room + pod_images_count(images);
    for (size_t i = 0; i < pod_images_count(images); i++) {
        const struct image_use *use = pod_images_at(images, i);
        if (platforms_unfit(images, use, pod->destination, leniency))
            unfit[move->unfit_image_count++] = i;
        else if (!platforms_proven_for(images, use, pod->destination))
            unknown[move->unknown_image_count++] = i;
    }
    move->unfit_images = unfit;
    move->unknown_images = unknown;
}

osfilter_move move_of(const osfilter_pod *pod, const struct assessment *a, size_t *room)
{
    if (pod->is_mirror || !(systems_meant(pod, a) & destination_system(pod)))
        return (osfilter_move){ .state = "left-out" };

    const struct symbol *label = &pod->selection.other_label;
    osfilter_move move = {
        .pinned_by = what_keeps_it_off(pod),
        .other_label = symbol_is_set(label) ? label->data : NULL,
        .lacks_toleration = pod->lacks_destination_toleration,
    };
    sort_images(pod, a, room, &move);
    const bool is_proven = pod_images_count(&pod->images) > 0 && move.unknown_image_count == 0;
    move.state = move.unfit_image_count > 0 ? "blocked"
                 : !is_proven               ? "unknown"
                 : move.pinned_by           ? "pinned"
                                            : "ready";
    return move;
}
