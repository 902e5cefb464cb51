#include "lib/rule/fit_table.h"

#include "lib/rule/schedulable.h"

/* ---- Filling it ------------------------------------------------------------------------------ */

static architecture_set running_images(const struct pod_images *images, osfilter_systems system,
                                       windows_version build, enum leniency leniency)
{
    return ALL_ARCHITECTURES ^
           pod_images_misfit(images, system_code(system), build, leniency).architectures_on_build;
}

struct architecture_fit architecture_fit_of(const osfilter_pod *pod, osfilter_systems admitted,
                                            osfilter_systems system, windows_version build)
{
    char room[WINDOWS_VERSION_SIZE];
    const struct symbol label = build_label(build, room);
    const architecture_set selected = schedulable_architectures(&pod->selection, system, &label);
    struct architecture_fit fit = { { selected } };
    if (has_selector_from_class_alone(pod)) { /* saves time */
        const struct selection own = own_selection(pod);
        fit.sets[SCHEDULABLE] = schedulable_architectures(&own, system, &label);
    }
    if (!(admitted & system))
        return fit;
    fit.sets[ADMITTED] = selected;
    fit.sets[FITTING] = selected & running_images(&pod->images, system, build, POSSIBLY);
    fit.sets[SURE] = pod->images.has_doubt
                         ? selected & running_images(&pod->images, system, build, SURELY)
                         : fit.sets[FITTING];
    return fit;
}

struct fit_table fit_table_of(const osfilter_pod *pod, osfilter_systems admitted,
                              const struct platform_list *list)
{
    struct architecture_fit rows[PLATFORM_ROWS] = { 0 };
    for (size_t row = 0; row < PLATFORM_ROWS; row++)
        if (list->on_row[row]) /* saves time */
            rows[row] = architecture_fit_of(pod, admitted, row_system(row), row_build(list, row));

    struct fit_table table = { 0 };
    for (size_t i = 0; i < list->count; i++) {
        const struct listed_platform entry = list->entries[i];
        for (size_t fit = 0; fit < FIT_COUNT; fit++)
            table.sets[fit] |= (uint64_t)(rows[entry.row].sets[fit] >> entry.architecture & 1) << i;
    }
    return table;
}

struct fit_table fit_table_within(struct fit_table table, osfilter_platform_set platforms)
{
    for (size_t fit = 0; fit < FIT_COUNT; fit++)
        table.sets[fit] &= platforms;
    return table;
}

osfilter_platform_set platforms_unfit(const struct pod_images *images, const struct image_use *use,
                                      const struct platform_list *list, enum leniency leniency)
{
    osfilter_platform_set unfit = 0;
    for (size_t i = 0; i < list->count; i++) {
        const struct listed_platform entry = list->entries[i];
        const struct misfit misfit = image_misfit(images, use, system_code(row_system(entry.row)),
                                                  row_build(list, entry.row), leniency);
        unfit |= (uint64_t)(misfit.architectures_on_build >> entry.architecture & 1) << i;
    }
    return unfit;
}

osfilter_platform_set platforms_proven_for(const struct pod_images *images,
                                           const struct image_use *use,
                                           const struct platform_list *list)
{
    const bool is_data = use->is_volume && use->is_single_manifest;
    osfilter_platform_set proven = is_data ? ALL_PLATFORMS : 0;
    for (size_t i = 0; i < use->variant_count && !use->has_lasting_doubt; i++) {
        /* An entry that names no architecture, or Wasm, rejects no node, but proves nothing. */
        const struct image_use entry = { .first_variant = use->first_variant + i,
                                         .variant_count = 1 };
        if (image_use_variant(images, use, i)->architectures != ALL_ARCHITECTURES)
            proven |= ~platforms_unfit(images, &entry, list, SURELY);
    }
    return proven & platform_list_of(list, BOTH_SYSTEMS);
}

osfilter_platform_set platforms_proven(const struct pod_images *images,
                                       const struct platform_list *list)
{
    const size_t count = pod_images_count(images);
    osfilter_platform_set proven = count > 0 ? ALL_PLATFORMS : 0;
    for (size_t i = 0; i < count; i++)
        proven &= platforms_proven_for(images, pod_images_at(images, i), list);
    return proven;
}

/* ---- Exclusions ------------------------------------------------------------------------------ */

static struct exclusions exclusions_covering(const struct platform_list *list,
                                             osfilter_platform_set set)
{
    struct exclusions covering = { { platform_list_architectures(list, set) } };
    for (size_t i = 0; i < list->count; i++)
        if (set >> i & 1 && list->entries[i].row < SERVER_BUILD_COUNT)
            covering.values[EXCLUDED_BUILDS] |= 1U << list->entries[i].row;
    return covering;
}

struct exclusions exclusions_outside(const struct platform_list *list, osfilter_platform_set set)
{
    struct exclusions outside = exclusions_covering(list, set);
    for (size_t kind = 0; kind < EXCLUSION_KINDS; kind++)
        outside.values[kind] ^= (1U << excludables[kind].value_count) - 1;
    return outside;
}

struct exclusions exclusions_needed(const struct platform_list *list, struct fit_table table)
{
    return exclusions_among(exclusions_covering(list, table.sets[ADMITTED]),
                            exclusions_outside(list, table.sets[FITTING]));
}

struct exclusions exclusions_borne_out(const struct pod_images *images, osfilter_systems systems,
                                       enum leniency leniency)
{
    struct exclusions borne_out = { { KNOWN_ARCHITECTURES } };
    for (unsigned row = 0; row < USUAL_PLATFORMS; row++) {
        if (!(systems & row_system(row)))
            continue;
        const unsigned running = running_images(
            images, row_system(row), row == USUAL_LINUX ? 0 : server_builds[row], leniency);
        borne_out.values[EXCLUDED_ARCHITECTURES] &= ~running;
        if (row != USUAL_LINUX && !running)
            borne_out.values[EXCLUDED_BUILDS] |= 1U << row;
    }
    return borne_out;
}

bool exclusions_leave_a_platform(const osfilter_pod *pod, const struct platform_list *list,
                                 struct exclusions exclusions, osfilter_systems systems)
{
    for (size_t row = 0; row < PLATFORM_ROWS; row++) {
        const unsigned in_cluster = list->kind != LIST_EXACT && row < USUAL_PLATFORMS
                                        ? KNOWN_ARCHITECTURES
                                        : list->on_row[row];
        const unsigned left = in_cluster & ~exclusions.values[EXCLUDED_ARCHITECTURES];
        if (left && !(exclusions.values[EXCLUDED_BUILDS] & 1U << row) &&
            left & architecture_fit_of(pod, systems, row_system(row), row_build(list, row))
                       .sets[FITTING])
            return true;
    }
    return false;
}
