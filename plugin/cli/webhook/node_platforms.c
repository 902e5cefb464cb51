#include "cli/webhook/node_platforms.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "common/bounds.h"

struct seen_platform {
    char name[64];
    double listed_until; /* INFINITY while it has a Node */
};

#define SEEN(platforms) BUFFER_ITEMS(&(platforms)->seen, struct seen_platform)
#define SEEN_COUNT(platforms) BUFFER_COUNT(&(platforms)->seen, struct seen_platform)

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const struct seen_platform *)a)->name, ((const struct seen_platform *)b)->name);
}

/* By name, so that each replica has the same list, whichever Node it saw first. */
static bool note_present(struct node_platforms *platforms, const char *name)
{
    struct seen_platform present = { .listed_until = INFINITY };
    snprintf(present.name, sizeof present.name, "%s", name);
    for (size_t i = 0; i < SEEN_COUNT(platforms); i++)
        if (compare_names(&SEEN(platforms)[i], &present) == 0) {
            SEEN(platforms)[i] = present;
            return true;
        }
    if (!buffer_append(&platforms->seen, &present, sizeof present))
        return false;
    qsort(SEEN(platforms), SEEN_COUNT(platforms), sizeof present, compare_names);
    return true;
}

static osfilter_status note_nodes(struct node_platforms *platforms, const osfilter_nodes *nodes,
                                  double now)
{
    const struct plugin *lib = platforms->lib;
    osfilter_platforms *present;
    const osfilter_status status = lib->platforms_from_nodes(nodes, &present, NULL);
    if (status != OSFILTER_OK && status != OSFILTER_ERROR_NO_NODES)
        return status;

    for (size_t i = 0; i < SEEN_COUNT(platforms); i++)
        if (isinf(SEEN(platforms)[i].listed_until))
            SEEN(platforms)[i].listed_until = now + MAX_ABSENT_PLATFORM_SECONDS;
    bool had_memory = true;
    const char *name;
    for (size_t i = 0; (name = lib->platforms_name(present, i, NULL)); i++)
        had_memory &= note_present(platforms, name);
    lib->platforms_free(present);
    return had_memory ? OSFILTER_OK : OSFILTER_ERROR_MEMORY;
}

static double next_expiry(const struct node_platforms *platforms)
{
    double next = INFINITY;
    for (size_t i = 0; i < SEEN_COUNT(platforms); i++)
        next = MIN(next, SEEN(platforms)[i].listed_until);
    return next;
}

static void forget_expired(struct node_platforms *platforms, double time)
{
    size_t kept = 0;
    for (size_t i = 0; i < SEEN_COUNT(platforms); i++)
        if (SEEN(platforms)[i].listed_until > time)
            SEEN(platforms)[kept++] = SEEN(platforms)[i];
    platforms->seen.len = kept * sizeof(struct seen_platform);
}

static void put_assumed_names(const struct plugin *lib, struct buffer *names)
{
    osfilter_platforms *assumed;
    names->failed |= lib->platforms_assume(&assumed, NULL) != OSFILTER_OK;
    const char *name;
    for (size_t i = 0; (name = lib->platforms_name(assumed, i, NULL)); i++)
        buffer_printf(names, "%s,", name);
    lib->platforms_free(assumed);
}

/* Even in a gap the list comes from the entry `nodes`, so that no DaemonSet loses an addition. */
static osfilter_status make_list(struct node_platforms *platforms, enum platforms_gap gap)
{
    const struct plugin *lib = platforms->lib;
    struct buffer names = { 0 };
    for (size_t i = 0; i < SEEN_COUNT(platforms); i++)
        buffer_printf(&names, "%s,", SEEN(platforms)[i].name);
    if (gap != NO_GAP)
        put_assumed_names(lib, &names);

    osfilter_platforms *of_nodes = NULL, *list;
    osfilter_status status = names.failed ? OSFILTER_ERROR_MEMORY : OSFILTER_OK;
    if (status == OSFILTER_OK && names.len > 0)
        status = lib->platforms_parse(names.data, names.len, &of_nodes, NULL);
    if (status == OSFILTER_OK)
        status = lib->platforms_expand(platforms->entries.data, platforms->entries.len, of_nodes,
                                       &list, NULL);
    if (status == OSFILTER_OK) {
        lib->platforms_free(platforms->list);
        platforms->list = list;
        platforms->gap = gap;
    }
    lib->platforms_free(of_nodes);
    buffer_free(&names);
    return status;
}

static osfilter_status update_list(struct node_platforms *platforms, const osfilter_nodes *nodes,
                                   double now)
{
    osfilter_status status = nodes ? note_nodes(platforms, nodes, now) : OSFILTER_OK;
    if (status == OSFILTER_ERROR_MEMORY)
        return status;
    const enum platforms_gap gap = !nodes                  ? NODES_NOT_LISTED
                                   : status == OSFILTER_OK ? NO_GAP
                                                           : TOO_MANY_PLATFORMS;
    forget_expired(platforms, now);
    /* Those that have long had no Node make room for those that have one. */
    while ((status = make_list(platforms, gap)) == OSFILTER_ERROR_LIMIT &&
           !isinf(next_expiry(platforms)))
        forget_expired(platforms, next_expiry(platforms));
    return status == OSFILTER_ERROR_NO_NODES ? make_list(platforms, NO_PLATFORM_KNOWN) : status;
}

void node_platforms_update(struct node_platforms *platforms, const osfilter_nodes *nodes,
                           double now)
{
    const osfilter_status status = update_list(platforms, nodes, now);
    if (status == OSFILTER_ERROR_LIMIT)
        platforms->gap = TOO_MANY_PLATFORMS;
    platforms->good_until = status == OSFILTER_ERROR_MEMORY ? now : next_expiry(platforms);
}

void node_platforms_release(struct node_platforms *platforms)
{
    platforms->lib->platforms_free(platforms->list);
    buffer_free(&platforms->seen);
}
