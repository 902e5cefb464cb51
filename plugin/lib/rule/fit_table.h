/* A pod against each of the cluster's platforms: a row for each OS and build, and a bit for each
 * architecture. Where no platforms are declared, the rows are Linux and each Windows build, and the
 * architectures are the cluster's, or else just UNKNOWN_ARCHITECTURE. */
#ifndef LIB_RULE_FIT_TABLE_H
#define LIB_RULE_FIT_TABLE_H

#include "lib/rule/exclusions.h"
#include "lib/rule/pod.h"

/* Each is a part of the one before. */
enum fit {
    SCHEDULABLE,
    ADMITTED,
    FITTING,
    FIT_COUNT,
};

struct fit_table {
    architecture_set rows[PLATFORM_ROWS][FIT_COUNT];
};

/* `admitted` has the systems whose kubelet takes the pod. Its first `image_count` images count. */
struct fit_table fit_table_of(const osfilter_pod *pod, osfilter_systems admitted,
                              size_t image_count);

/* What remains of the table with a selector that allows `systems`, and with those exclusions. */
struct fit_table fit_table_within(const struct fit_table *table, osfilter_systems systems,
                                  struct exclusions exclusions);

osfilter_systems fit_table_systems(const struct fit_table *table, enum fit fit);
architecture_set fit_table_architectures(const struct fit_table *table, enum fit fit);
osfilter_platform_set fit_table_platforms(const struct fit_table *table,
                                          const struct platform_list *list, enum fit fit);

/* Whether a platform is `fit`, and is not the next. `list` may be NULL. */
bool fit_table_falls_short(const struct fit_table *table, const struct platform_list *list,
                           enum fit fit);

/* The architectures and builds that are admitted somewhere, and fit nowhere. */
struct exclusions exclusions_needed(const struct fit_table *table);

/* Whether a platform of `systems` would be left to the pod with these exclusions. */
bool exclusions_leave_a_platform(const osfilter_pod *pod, struct exclusions exclusions,
                                 osfilter_systems systems);

#endif
