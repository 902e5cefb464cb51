#include "lib/rule/image_placement.h"

#include "lib/rule/schedulable.h"

struct survey {
    const osfilter_pod *pod;
    size_t image_count;
};

/* Architecture counts only where the cluster's are given. A pod that selects none of those is
 * held against the ones that it does select. */
static architecture_set among_clusters(const osfilter_pod *pod, architecture_set selected)
{
    if (!selected || !pod->cluster_architectures)
        return selected ? UNKNOWN_ARCHITECTURE : 0;
    return selected & pod->cluster_architectures ? selected & pod->cluster_architectures : selected;
}

/* `build` is the node's label, or NULL for any that the pod selects. */
static struct reach reach_on(struct survey survey, osfilter_systems system,
                             const struct symbol *build)
{
    const osfilter_pod *pod = survey.pod;
    architecture_set selected =
        among_clusters(pod, schedulable_architectures(&pod->selection, system, build));
    struct misfit misfit = misfit_of(&pod->images, 0, survey.image_count, system_code(system),
                                     build ? windows_version_of(symbol_text(build)) : 0);
    return (struct reach){ selected,
                           (architecture_set)(selected & ~misfit.architectures_on_build) };
}

static struct reach add_build(struct survey survey, struct symbol build, struct reach *total)
{
    struct reach reach = reach_on(survey, OSFILTER_WINDOWS, &build);
    total->selected |= reach.selected;
    total->fitting |= reach.fitting;
    return reach;
}

/* Nodes of an older or a later Windows exist too. Only a build that the pod or an image names can
 * make a difference. */
static void add_unusual_builds(struct survey survey, struct reach *total)
{
    const struct selection *selection = &survey.pod->selection;
    const struct symbol *values = BUFFER_ITEMS(&selection->values, struct symbol);
    if (symbol_is_set(&selection->selector[LABEL_BUILD]))
        add_build(survey, selection->selector[LABEL_BUILD], total);
    for (size_t i = 0; i < BUFFER_COUNT(&selection->values, struct symbol) && i < MOST_TRIES; i++)
        if (windows_version_of(symbol_text(&values[i])))
            add_build(survey, values[i], total);

    const struct buffer *variants = &survey.pod->images.variants;
    for (size_t i = 0, tries = 0; i < BUFFER_COUNT(variants, struct variant); i++) {
        char name[WINDOWS_VERSION_SIZE];
        windows_version version = BUFFER_ITEMS(variants, struct variant)[i].version;
        if (version && usual_build(version) == USUAL_PLATFORMS && tries++ < MOST_TRIES)
            add_build(survey, symbol_of(windows_version_format(version, name)), total);
    }
}

struct image_placement place_images(const osfilter_pod *pod, size_t image_count)
{
    const struct survey survey = { pod, image_count };
    struct image_placement placement = { reach_on(survey, OSFILTER_LINUX, NULL) };
    for (size_t i = 0; i < SERVER_BUILD_COUNT; i++)
        placement.on_builds[i] =
            add_build(survey, symbol_of(text_of(server_build_names[i])), &placement.on_windows);
    add_unusual_builds(survey, &placement.on_windows);
    if (!placement.on_windows.selected)
        placement.on_windows = reach_on(survey, OSFILTER_WINDOWS, NULL);
    return placement;
}

osfilter_systems systems_with_a_fit(const struct image_placement *placement)
{
    return (placement->on_linux.fitting ? OSFILTER_LINUX : 0U) |
           (placement->on_windows.fitting ? OSFILTER_WINDOWS : 0U);
}

static struct reach reach_of(const struct image_placement *placement, osfilter_systems systems)
{
    const struct reach none = { 0 };
    struct reach a = systems & OSFILTER_LINUX ? placement->on_linux : none;
    struct reach b = systems & OSFILTER_WINDOWS ? placement->on_windows : none;
    return (struct reach){ a.selected | b.selected, a.fitting | b.fitting };
}

struct exclusions exclusions_needed(const struct image_placement *placement,
                                    osfilter_systems systems)
{
    struct reach reach = reach_of(placement, systems);
    struct exclusions needed = { 0 };
    needed.values[EXCLUDED_ARCHITECTURES] = reach.selected & ~reach.fitting & KNOWN_ARCHITECTURES;
    for (unsigned i = 0; systems & OSFILTER_WINDOWS && i < SERVER_BUILD_COUNT; i++)
        if (placement->on_builds[i].selected && !placement->on_builds[i].fitting)
            needed.values[EXCLUDED_BUILDS] |= 1U << i;
    return needed;
}

bool exclusions_leave_a_platform(const osfilter_pod *pod, struct exclusions exclusions,
                                 osfilter_systems systems)
{
    /* They may date from when the cluster's architectures were given. */
    osfilter_pod on_any = *pod;
    if (!on_any.cluster_architectures)
        on_any.cluster_architectures = KNOWN_ARCHITECTURES;
    const struct image_placement placement = place_images(&on_any, pod_images_count(&pod->images));

    unsigned left = systems & OSFILTER_LINUX ? placement.on_linux.fitting : 0;
    for (unsigned i = 0; systems & OSFILTER_WINDOWS && i < SERVER_BUILD_COUNT; i++)
        if (!(exclusions.values[EXCLUDED_BUILDS] & 1U << i))
            left |= placement.on_builds[i].fitting;
    return (left & ~exclusions.values[EXCLUDED_ARCHITECTURES]) != 0;
}
