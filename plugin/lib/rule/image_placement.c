#include "lib/rule/image_placement.h"

#include "lib/rule/schedulable.h"

/* A pod, with only its first images. */
struct partial_pod {
    const osfilter_pod *pod;
    size_t image_count;
};

/* Architecture counts only where the cluster's are given. A pod that selects none of those is
 * held against the ones that it does select. */
static architecture_set architectures_that_count(const osfilter_pod *pod, architecture_set selected)
{
    if (!selected || !pod->cluster_architectures)
        return selected ? UNKNOWN_ARCHITECTURE : 0;
    return selected & pod->cluster_architectures ? selected & pod->cluster_architectures : selected;
}

/* `build` is the node's label, or NULL for any that the pod selects. */
static struct architecture_fit fit_on_build(struct partial_pod partial, osfilter_systems system,
                                            const struct symbol *build)
{
    const osfilter_pod *pod = partial.pod;
    architecture_set selected =
        architectures_that_count(pod, schedulable_architectures(&pod->selection, system, build));
    struct misfit misfit = misfit_of(&pod->images, 0, partial.image_count, system_code(system),
                                     build ? windows_version_of(symbol_text(build)) : 0);
    return (struct architecture_fit){
        selected, (architecture_set)(selected & ~misfit.architectures_on_build)
    };
}

static struct architecture_fit add_build(struct partial_pod partial, struct symbol build,
                                         struct architecture_fit *total)
{
    struct architecture_fit fit = fit_on_build(partial, OSFILTER_WINDOWS, &build);
    total->selected |= fit.selected;
    total->fitting |= fit.fitting;
    return fit;
}

/* Other builds count only where the pod asks for one, or an image is for a release later than any
 * that we know. No supported Kubernetes runs on the earlier ones. */
static void add_other_builds(struct partial_pod partial, struct architecture_fit *total)
{
    enum {
        MOST_BUILDS = 8
    };

    const struct selection *selection = &partial.pod->selection;
    const struct symbol *values = BUFFER_ITEMS(&selection->values, struct symbol);
    if (symbol_is_set(&selection->selector[LABEL_BUILD]))
        add_build(partial, selection->selector[LABEL_BUILD], total);
    for (size_t i = 0, tries = 0; i < BUFFER_COUNT(&selection->values, struct symbol); i++)
        if (windows_version_of(symbol_text(&values[i])) && tries++ < MOST_BUILDS)
            add_build(partial, values[i], total);

    const struct buffer *variants = &partial.pod->images.variants;
    for (size_t i = 0, tries = 0; i < BUFFER_COUNT(variants, struct variant); i++) {
        char name[WINDOWS_VERSION_SIZE];
        windows_version version = BUFFER_ITEMS(variants, struct variant)[i].version;
        if (version > server_builds[SERVER_BUILD_COUNT - 1] && tries++ < MOST_BUILDS)
            add_build(partial, symbol_of(windows_version_format(version, name)), total);
    }
}

struct image_placement place_images(const osfilter_pod *pod, size_t image_count)
{
    const struct partial_pod partial = { pod, image_count };
    struct image_placement placement = { fit_on_build(partial, OSFILTER_LINUX, NULL) };
    for (size_t i = 0; i < SERVER_BUILD_COUNT; i++)
        placement.on_builds[i] =
            add_build(partial, symbol_of(text_of(server_build_names[i])), &placement.on_windows);
    add_other_builds(partial, &placement.on_windows);
    if (!placement.on_windows.selected)
        placement.on_windows = fit_on_build(partial, OSFILTER_WINDOWS, NULL);
    return placement;
}

osfilter_systems systems_with_a_fit(const struct image_placement *placement)
{
    return (placement->on_linux.fitting ? OSFILTER_LINUX : 0U) |
           (placement->on_windows.fitting ? OSFILTER_WINDOWS : 0U);
}

static struct architecture_fit fit_on_systems(const struct image_placement *placement,
                                              osfilter_systems systems)
{
    const struct architecture_fit none = { 0 };
    struct architecture_fit a = systems & OSFILTER_LINUX ? placement->on_linux : none;
    struct architecture_fit b = systems & OSFILTER_WINDOWS ? placement->on_windows : none;
    return (struct architecture_fit){ a.selected | b.selected, a.fitting | b.fitting };
}

struct exclusions exclusions_needed(const struct image_placement *placement,
                                    osfilter_systems systems)
{
    struct architecture_fit fit = fit_on_systems(placement, systems);
    struct exclusions needed = { 0 };
    needed.values[EXCLUDED_ARCHITECTURES] = fit.selected & ~fit.fitting & KNOWN_ARCHITECTURES;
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
