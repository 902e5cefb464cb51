#include "lib/rule/platform_list.h"

windows_version row_build(const struct platform_list *list, size_t row)
{
    return row < SERVER_BUILD_COUNT ? server_builds[row]
           : row == USUAL_LINUX     ? 0
                                    : list->other_builds[row - USUAL_PLATFORMS];
}

/* PLATFORM_ROWS if there is no room for another. */
static size_t row_for_build(struct platform_list *list, windows_version build)
{
    size_t row = 0;
    while (row < PLATFORM_ROWS && row_build(list, row) != build &&
           (row < USUAL_PLATFORMS || list->on_row[row]))
        row++;
    if (row >= USUAL_PLATFORMS && row < PLATFORM_ROWS)
        list->other_builds[row - USUAL_PLATFORMS] = build;
    return row;
}

static bool add_to_row(struct platform_list *list, size_t row, architecture_set architecture)
{
    if (row < PLATFORM_ROWS && list->on_row[row] & architecture)
        return true;
    if (row == PLATFORM_ROWS || list->count == MAX_LISTED_PLATFORMS)
        return false;
    list->on_row[row] |= architecture;
    list->entries[list->count++] =
        (struct listed_platform){ (uint8_t)row, (uint8_t)__builtin_ctz(architecture) };
    return true;
}

bool platform_list_add(struct platform_list *list, osfilter_systems system,
                       architecture_set architecture, windows_version build)
{
    if (system == OSFILTER_LINUX)
        return add_to_row(list, USUAL_LINUX, architecture);
    if (build)
        return add_to_row(list, row_for_build(list, build), architecture);
    bool has_room = true;
    for (size_t row = 0; row < SERVER_BUILD_COUNT; row++)
        has_room &= add_to_row(list, row, architecture);
    return has_room;
}

struct platform_list platform_list_assumed(void)
{
    const architecture_set amd64 = architecture_named(text_of("amd64"));
    struct platform_list list = { .kind = LIST_ASSUMED };
    platform_list_add(&list, OSFILTER_LINUX, amd64, 0);
    platform_list_add(&list, OSFILTER_LINUX, architecture_named(text_of("arm64")), 0);
    platform_list_add(&list, OSFILTER_WINDOWS, amd64, 0);
    return list;
}

static bool comes_before(const struct platform_list *list, struct listed_platform a,
                         struct listed_platform b)
{
    if (row_system(a.row) != row_system(b.row))
        return a.row == USUAL_LINUX;
    if (a.architecture != b.architecture)
        return a.architecture < b.architecture;
    return row_build(list, a.row) < row_build(list, b.row);
}

void platform_list_sort(struct platform_list *list)
{
    for (size_t i = 1, place; i < list->count; i++) {
        const struct listed_platform entry = list->entries[i];
        for (place = i; place > 0 && comes_before(list, entry, list->entries[place - 1]); place--)
            list->entries[place] = list->entries[place - 1];
        list->entries[place] = entry;
    }
}

/* ---- Sets of its entries ---------------------------------------------------------------------- */

osfilter_platform_set platform_list_with(const struct platform_list *list, osfilter_systems systems,
                                         architecture_set architectures)
{
    osfilter_platform_set set = 0;
    for (size_t i = 0; i < list->count; i++)
        if (row_system(list->entries[i].row) & systems &&
            architectures & 1U << list->entries[i].architecture)
            set |= UINT64_C(1) << i;
    return set;
}

osfilter_platform_set platform_list_excluded(const struct platform_list *list,
                                             struct exclusions exclusions)
{
    osfilter_platform_set set = 0;
    for (size_t i = 0; i < list->count; i++)
        if (exclusions.values[EXCLUDED_BUILDS] & 1U << list->entries[i].row ||
            exclusions.values[EXCLUDED_ARCHITECTURES] & 1U << list->entries[i].architecture)
            set |= UINT64_C(1) << i;
    return set;
}

osfilter_systems platform_list_systems(const struct platform_list *list, osfilter_platform_set set)
{
    osfilter_systems systems = 0;
    for (size_t i = 0; i < list->count; i++)
        systems |= set >> i & 1 ? row_system(list->entries[i].row) : 0;
    return systems;
}

architecture_set platform_list_architectures(const struct platform_list *list,
                                             osfilter_platform_set set)
{
    architecture_set architectures = 0;
    for (size_t i = 0; i < list->count; i++)
        architectures |= (architecture_set)((set >> i & 1) << list->entries[i].architecture);
    return architectures;
}

osfilter_platform_set platform_list_find(const struct platform_list *list,
                                         const struct platform *node)
{
    osfilter_platform_set found = 0;
    for (size_t i = 0; i < list->count; i++) {
        const struct listed_platform entry = list->entries[i];
        if (row_system(entry.row) == node->system &&
            1U << entry.architecture == node->architecture &&
            (!node->version || node->version == row_build(list, entry.row)))
            found |= UINT64_C(1) << i;
    }
    return found;
}

/* ---- In words -------------------------------------------------------------------------------- */

static char *write_name(const struct platform_list *list, struct listed_platform entry,
                        bool with_build, char *out)
{
    char room[WINDOWS_VERSION_SIZE];
    out = stpcpy(stpcpy(out, system_name(row_system(entry.row))), "/");
    out = stpcpy(out, architecture_names[entry.architecture]);
    if (!with_build || entry.row == USUAL_LINUX)
        return out;
    return stpcpy(stpcpy(out, ":"), windows_version_name(row_build(list, entry.row), room).data);
}

void platforms_name_all(osfilter_platforms *platforms)
{
    for (size_t i = 0; i < platforms->list.count; i++)
        write_name(&platforms->list, platforms->list.entries[i], true, platforms->names[i]);
}

_Static_assert(MAX_LISTED_PLATFORMS *(PLATFORM_NAME_SIZE + sizeof " and ") <=
                   OSFILTER_PLATFORM_WORDS,
               "the words for any set must fit");

struct text platform_list_describe(const struct platform_list *list, osfilter_platform_set set,
                                   char out[OSFILTER_PLATFORM_WORDS])
{
    const osfilter_platform_set usual_windows = platform_list_excluded(
        list, (struct exclusions){ { [EXCLUDED_BUILDS] = (1U << SERVER_BUILD_COUNT) - 1 } });
    char *end = stpcpy(out, "");
    for (set &= platform_list_of(list, BOTH_SYSTEMS); set; set &= set - 1) {
        const osfilter_platform_set first = set & -set;
        const osfilter_platform_set builds =
            set & usual_windows &
            platform_list_with(list, OSFILTER_WINDOWS, platform_list_architectures(list, first));
        const bool has_all = builds & first && __builtin_popcountll(builds) == SERVER_BUILD_COUNT;
        set ^= has_all ? builds ^ first : 0;
        end = stpcpy(end, end == out ? "" : set == first ? " and " : ", ");
        end = write_name(list, list->entries[__builtin_ctzll(first)], !has_all, end);
    }
    return (struct text){ out, (size_t)(end - out) };
}
