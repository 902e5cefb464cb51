#include "lib/rule/platform_list.h"

#include <stdio.h>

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

osfilter_systems platform_list_systems(const struct platform_list *list)
{
    osfilter_systems systems = 0;
    for (size_t row = 0; row < PLATFORM_ROWS; row++)
        systems |= list->on_row[row] ? row_system(row) : 0;
    return systems;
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

struct text platform_list_name(const struct platform_list *list, size_t index,
                               char out[PLATFORM_NAME_SIZE])
{
    const struct listed_platform entry = list->entries[index];
    const windows_version build = row_build(list, entry.row);
    char build_name[WINDOWS_VERSION_SIZE];
    snprintf(out, PLATFORM_NAME_SIZE, "%s/%s%s%s", system_name(row_system(entry.row)),
             architecture_names[entry.architecture], build ? ":" : "",
             build ? windows_version_format(build, build_name).data : "");
    return text_of(out);
}
