#include "lib/rule/fit_table.h"

#include "lib/rule/schedulable.h"

/* ---- Filling it ------------------------------------------------------------------------------ */

struct filling {
    const osfilter_pod *pod;
    osfilter_systems admitted;
    size_t image_count;
    struct fit_table table;
};

/* With no list, architecture counts only where the cluster's are given, and a pod that selects none
 * of those is held against the ones that it does select. */
static architecture_set in_cluster(const osfilter_pod *pod, size_t row, architecture_set selected)
{
    if (pod->platforms)
        return selected & pod->platforms->on_row[row];
    if (!selected || !pod->cluster_architectures)
        return selected ? UNKNOWN_ARCHITECTURE : 0;
    return selected & pod->cluster_architectures ? selected & pod->cluster_architectures : selected;
}

/* `build` is the node's label, or NULL for any that the pod selects. */
static void fill_row(struct filling *f, size_t row, const struct symbol *build)
{
    const osfilter_pod *pod = f->pod;
    const osfilter_systems system = row_system(row);
    const architecture_set selected =
        in_cluster(pod, row, schedulable_architectures(&pod->selection, system, build));
    architecture_set *fits = f->table.rows[row];
    fits[SCHEDULABLE] |= selected;
    if (pod->platforms && has_selector_from_class_alone(pod)) {
        const struct selection own = own_selection(pod);
        fits[SCHEDULABLE] = in_cluster(pod, row, schedulable_architectures(&own, system, build));
    }
    if (!(f->admitted & system))
        return;

    struct misfit misfit = { 0 };
    if (selected && pod_images_matter(&pod->images)) /* saves time */
        misfit = row < USUAL_PLATFORMS && f->image_count == pod_images_count(&pod->images)
                     ? pod->images.on_usual[row]
                     : misfit_of(&pod->images, 0, f->image_count, system_code(system),
                                 build ? windows_version_of(symbol_text(build)) : 0);
    fits[ADMITTED] |= selected;
    fits[FITTING] |= (architecture_set)(selected & ~misfit.architectures_on_build);
}

static void fill_build(struct filling *f, size_t row, windows_version version)
{
    char name[WINDOWS_VERSION_SIZE];
    const struct symbol build =
        symbol_of(row < SERVER_BUILD_COUNT ? text_of(server_build_names[row])
                                           : windows_version_format(version, name));
    fill_row(f, row, &build);
}

/* With no list, other builds share a row. They count only where the pod asks for one, or an image
 * is for a release later than any that we know: no supported Kubernetes runs on the earlier ones. */
static void assume_other_builds(struct filling *f)
{
    const size_t row = USUAL_PLATFORMS;
    const struct selection *selection = &f->pod->selection;
    const struct symbol *values = BUFFER_ITEMS(&selection->values, struct symbol);
    if (symbol_is_set(&selection->selector[LABEL_BUILD]))
        fill_row(f, row, &selection->selector[LABEL_BUILD]);
    for (size_t i = 0, tries = 0; i < BUFFER_COUNT(&selection->values, struct symbol); i++)
        if (windows_version_of(symbol_text(&values[i])) && tries++ < MAX_OTHER_BUILDS)
            fill_row(f, row, &values[i]);

    const struct buffer *variants = &f->pod->images.variants;
    for (size_t i = 0, tries = 0; i < BUFFER_COUNT(variants, struct variant); i++) {
        windows_version version = BUFFER_ITEMS(variants, struct variant)[i].version;
        if (version > server_builds[SERVER_BUILD_COUNT - 1] && tries++ < MAX_OTHER_BUILDS)
            fill_build(f, row, version);
    }
    if (!(fit_table_systems(&f->table, SCHEDULABLE) & OSFILTER_WINDOWS))
        fill_row(f, row, NULL);
}

struct fit_table fit_table_of(const osfilter_pod *pod, osfilter_systems admitted,
                              size_t image_count)
{
    const struct platform_list *list = pod->platforms;
    struct filling f = { pod, admitted, image_count };
    fill_row(&f, USUAL_LINUX, NULL);
    for (size_t row = 0; row < PLATFORM_ROWS; row++)
        if (row != USUAL_LINUX && (list ? list->on_row[row] : row < SERVER_BUILD_COUNT))
            fill_build(&f, row, list ? row_build(list, row) : 0);
    if (!list)
        assume_other_builds(&f);
    return f.table;
}

/* ---- Reading it ------------------------------------------------------------------------------ */

struct fit_table fit_table_within(const struct fit_table *table, osfilter_systems systems,
                                  struct exclusions exclusions)
{
    struct fit_table left = { 0 };
    for (size_t row = 0; row < PLATFORM_ROWS; row++) {
        if (!(systems & row_system(row)) || exclusions.values[EXCLUDED_BUILDS] & 1U << row)
            continue;
        for (size_t fit = 0; fit < FIT_COUNT; fit++)
            left.rows[row][fit] = (architecture_set)(table->rows[row][fit] &
                                                     ~exclusions.values[EXCLUDED_ARCHITECTURES]);
    }
    return left;
}

osfilter_systems fit_table_systems(const struct fit_table *table, enum fit fit)
{
    osfilter_systems systems = 0;
    for (size_t row = 0; row < PLATFORM_ROWS; row++)
        systems |= table->rows[row][fit] ? row_system(row) : 0;
    return systems;
}

architecture_set fit_table_architectures(const struct fit_table *table, enum fit fit)
{
    architecture_set architectures = 0;
    for (size_t row = 0; row < PLATFORM_ROWS; row++)
        architectures |= table->rows[row][fit];
    return architectures;
}

osfilter_platform_set fit_table_platforms(const struct fit_table *table,
                                          const struct platform_list *list, enum fit fit)
{
    osfilter_platform_set platforms = 0;
    for (size_t i = 0; i < list->count; i++)
        if (table->rows[list->entries[i].row][fit] & 1U << list->entries[i].architecture)
            platforms |= UINT64_C(1) << i;
    return platforms;
}

/* With no list, only the platforms that clusters commonly have: Windows nodes are amd64. */
static architecture_set likely_on_row(size_t row)
{
    return row == USUAL_LINUX         ? ALL_ARCHITECTURES
           : row < SERVER_BUILD_COUNT ? architecture_named(text_of("amd64"))
                                      : 0;
}

bool fit_table_falls_short(const struct fit_table *table, const struct platform_list *list,
                           enum fit fit)
{
    for (size_t row = 0; row < PLATFORM_ROWS; row++) {
        const unsigned short_on = table->rows[row][fit] & ~(unsigned)table->rows[row][fit + 1];
        if (short_on && (list || short_on & likely_on_row(row)))
            return true;
    }
    return false;
}

struct exclusions exclusions_needed(const struct fit_table *table)
{
    struct exclusions needed = { 0 };
    needed.values[EXCLUDED_ARCHITECTURES] = fit_table_architectures(table, ADMITTED) &
                                            ~fit_table_architectures(table, FITTING) &
                                            KNOWN_ARCHITECTURES;
    for (unsigned row = 0; row < SERVER_BUILD_COUNT; row++)
        if (table->rows[row][ADMITTED] && !table->rows[row][FITTING])
            needed.values[EXCLUDED_BUILDS] |= 1U << row;
    return needed;
}

bool exclusions_leave_a_platform(const osfilter_pod *pod, struct exclusions exclusions,
                                 osfilter_systems systems)
{
    /* They may date from when the cluster's architectures were given. */
    osfilter_pod on_any = *pod;
    if (!on_any.cluster_architectures)
        on_any.cluster_architectures = KNOWN_ARCHITECTURES;
    struct fit_table table = fit_table_of(&on_any, systems, pod_images_count(&pod->images));
    if (!pod->platforms)
        table.rows[USUAL_PLATFORMS][FITTING] = 0; /* it stands for no one build */
    table = fit_table_within(&table, systems, exclusions);
    return fit_table_systems(&table, FITTING) != 0;
}
