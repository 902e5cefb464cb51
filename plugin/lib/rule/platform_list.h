/* The platforms that a cluster has. */
#ifndef LIB_RULE_PLATFORM_LIST_H
#define LIB_RULE_PLATFORM_LIST_H

#include "common/bounds.h"
#include "lib/rule/exclusions.h"
#include "lib/rule/platform.h"

/* A row is an OS and, for Windows, a build: first the usual platforms, then any other builds. */
enum {
    PLATFORM_ROWS = USUAL_PLATFORMS + MAX_OTHER_BUILDS,
    PLATFORM_NAME_SIZE = sizeof "windows/mips64le:" + WINDOWS_VERSION_SIZE,
};

enum list_kind {
    LIST_EXACT,
    LIST_PARTIAL, /* it has the entry `nodes`, and a group at zero has no Node */
    LIST_ASSUMED,
};

/* Each pod keeps a copy, so it is small. A zeroed one is empty. */
struct platform_list {
    windows_version other_builds[MAX_OTHER_BUILDS];
    architecture_set on_row[PLATFORM_ROWS];
    architecture_set only_through_nodes[OSFILTER_WINDOWS + 1]; /* by system */
    enum list_kind kind;
    uint8_t count;
    struct listed_platform {
        uint8_t row;
        uint8_t architecture; /* an index of `architecture_names` */
    } entries[MAX_LISTED_PLATFORMS];
};

_Static_assert(MAX_LISTED_PLATFORMS == 8 * sizeof(osfilter_platform_set), "each has a bit");

struct osfilter_platforms {
    struct platform_list list;
    char names[MAX_LISTED_PLATFORMS][PLATFORM_NAME_SIZE];
};

static inline osfilter_systems row_system(size_t row)
{
    return row == USUAL_LINUX ? OSFILTER_LINUX : OSFILTER_WINDOWS;
}

/* 0 for Linux, and for a row that the list does not use. */
windows_version row_build(const struct platform_list *list, size_t row);

/* Adds a platform, unless it is there. Windows with no `build` stands for each usual one.
 * `architecture` is one that is known. False if the list is full. */
bool platform_list_add(struct platform_list *list, osfilter_systems system,
                       architecture_set architecture, windows_version build);

/* For a cluster of which nothing is known. */
struct platform_list platform_list_assumed(void);

/* Linux first; then by architecture, and by build. */
void platform_list_sort(struct platform_list *list);

#define ALL_PLATFORMS UINT64_MAX

/* The entries with one of these systems and one of these architectures. */
osfilter_platform_set platform_list_with(const struct platform_list *list, osfilter_systems systems,
                                         architecture_set architectures);

static inline osfilter_platform_set platform_list_of(const struct platform_list *list,
                                                     osfilter_systems systems)
{
    return platform_list_with(list, systems, ALL_ARCHITECTURES);
}

/* The entries that those keep a pod off. */
osfilter_platform_set platform_list_excluded(const struct platform_list *list,
                                             struct exclusions exclusions);

/* What some entry of the set has. */
osfilter_systems platform_list_systems(const struct platform_list *list, osfilter_platform_set set);
architecture_set platform_list_architectures(const struct platform_list *list,
                                             osfilter_platform_set set);

/* The entries that a node may be, of which there are several where its build is unknown. */
osfilter_platform_set platform_list_find(const struct platform_list *list,
                                         const struct platform *node);

/* Fills `names` for the list that is there. */
void platforms_name_all(osfilter_platforms *platforms);

/* As in "linux/arm64, linux/s390x and windows/amd64". With every usual build, Windows has none. */
struct text platform_list_describe(const struct platform_list *list, osfilter_platform_set set,
                                   char out[OSFILTER_PLATFORM_WORDS]);

#endif
