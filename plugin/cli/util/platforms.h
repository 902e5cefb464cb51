/* The cluster's platforms, as --platforms gives them. */
#ifndef CLI_UTIL_PLATFORMS_H
#define CLI_UTIL_PLATFORMS_H

#include "cli/util/loader.h"

/* Set the first two. Once there is a list, it is in the options. */
struct cluster_platforms {
    const struct plugin *lib;
    osfilter_options *options;
    osfilter_platforms *list; /* NULL without the flag, and until the nodes have been read */
    bool are_from_nodes;      /* --platforms nodes */
};

/* False, with the cause in `error`, if the list is bad or does not go with the other options. */
bool platforms_parse(struct cluster_platforms *platforms, struct text list, osfilter_error *error);

/* For --platforms nodes, once the input has been read; otherwise it does nothing. Names each node
 * that it leaves out, and complains on failure. */
bool platforms_take_from_nodes(struct cluster_platforms *platforms, const osfilter_nodes *nodes);

void platforms_release(struct cluster_platforms *platforms);

#define ALL_PLATFORMS UINT64_MAX

/* As in "linux/arm64, linux/s390x and windows/amd64". With every usual build, Windows has none. */
void put_platforms(struct buffer *out, const struct plugin *lib, const osfilter_platforms *list,
                   osfilter_platform_set set);

/* For an image with a `doubt`, as in "says linux/amd64, but its name says arm64". */
void put_doubt(struct buffer *out, const osfilter_image_use *use);

/* The one to suggest where the pod's author must choose; NULL if the set is empty. */
const char *suggested_platform(const struct plugin *lib, const osfilter_platforms *list,
                               osfilter_platform_set set);

#endif
