/* The cluster's platforms, as --platforms gives them. */
#ifndef CLI_UTIL_PLATFORMS_H
#define CLI_UTIL_PLATFORMS_H

#include "cli/util/loader.h"

/* Set the first three. Once there is a list, it is in the options. */
struct cluster_platforms {
    const struct plugin *lib;
    osfilter_options *options;
    struct buffer entries;
    bool is_assumed;          /* the flag was not given */
    bool needs_nodes;         /* one entry is `nodes` */
    osfilter_platforms *list; /* NULL until those have been read */
};

/* False, with the cause in `error`, if the list is bad or does not go with the other options. */
bool platforms_parse(struct cluster_platforms *platforms, bool is_given, osfilter_error *error);

/* Once the input has been read: puts its detailed Nodes in the options, and their platforms in
 * a list that needs them. Names each node that it leaves out, and complains on failure. */
bool platforms_take_nodes(struct cluster_platforms *platforms, const osfilter_nodes *nodes);

/* Before that: makes `nodes` the list in place of the assumed one, if any node's platform is known. */
void platforms_prefer_nodes(struct cluster_platforms *platforms, const osfilter_nodes *nodes);

void platforms_release(struct cluster_platforms *platforms);

#define ALL_PLATFORMS UINT64_MAX

/* As in "linux/arm64, linux/s390x and windows/amd64". With every usual build, Windows has none. */
void put_platforms(struct buffer *out, const struct plugin *lib, const osfilter_platforms *list,
                   osfilter_platform_set set);

/* The sentence that names an assumed list, up to where it says how to give the real one. */
void put_assumption(struct buffer *out, const struct cluster_platforms *platforms);

/* The systems that some platform of the set has. */
osfilter_systems systems_of(const struct plugin *lib, const osfilter_platforms *list,
                            osfilter_platform_set set);

#endif
