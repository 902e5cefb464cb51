#include "cli/pods/siblings.h"

#include <stdlib.h>

/* Where the platform of a pod's node is unknown, the node's name stands for it. */
struct placed_pod {
    struct dumped_pod *pod;
    bool has_known_platform;
    osfilter_platform_set listed;
    const char *platform[3];
};

static struct placed_pod place(const struct pod_dump *dump, struct dumped_pod *pod)
{
    const char *os = dump->lib->nodes_os(dump->nodes, pod->node, NULL);
    if (!pod->node_name[0] || !os || !os[0])
        return (struct placed_pod){ pod, false, 0, { "", "", pod->node_name } };
    return (struct placed_pod){ pod,
                                true,
                                listed_platform_of(dump, pod->node),
                                { os, dump->lib->nodes_arch(dump->nodes, pod->node, NULL),
                                  dump->lib->nodes_build(dump->nodes, pod->node, NULL) } };
}

static int compare_templates(const struct placed_pod *a, const struct placed_pod *b)
{
    int order = compare_owners(a->pod, b->pod);
    return order != 0 ? order : strcmp(a->pod->revision, b->pod->revision);
}

static int compare_platforms(const struct placed_pod *a, const struct placed_pod *b)
{
    int order = 0;
    for (size_t i = 0; order == 0 && i < COUNT_OF(a->platform); i++)
        order = strcmp(a->platform[i], b->platform[i]);
    return order;
}

static int compare_placed(const void *first, const void *second)
{
    const struct placed_pod *a = first, *b = second;
    int order = compare_templates(a, b);
    if (order == 0)
        order = compare_platforms(a, b);
    return order != 0 ? order : strcmp(a->pod->name, b->pod->name);
}

static bool fails_to_start(const struct pod_status *status)
{
    return status->crashes_at_once || status->has_bare_start_error || status->platform_error;
}

/* A pod that is still starting shows nothing, and one failure that is not repeated too little. */
static bool all_fail(const struct placed_pod *pods, size_t count)
{
    size_t failures = 0;
    for (size_t i = 0; i < count; i++) {
        const struct pod_status *status = &pods[i].pod->status;
        if (fails_to_start(status))
            failures += status->has_failed ? 1 : 2;
        else if (status->runs || status->crashed.len > 0)
            return false;
    }
    return failures >= 2;
}

static const char *first_crashed(const struct dumped_pod *pod)
{
    return BUFFER_ITEMS(&pod->status.crashed, struct crashed_container)->name;
}

/* Returns whether the platform is seen to refuse them all. */
static bool compare_on_one_platform(const struct placed_pod *pods, size_t count,
                                    const struct dumped_pod *running)
{
    bool blames_platform = pods->has_known_platform && all_fail(pods, count);
    bool has_platform_error = false;
    const struct dumped_pod *crashed = NULL;
    for (size_t i = 0; i < count; i++) {
        struct dumped_pod *pod = pods[i].pod;
        if (blames_platform && fails_to_start(&pod->status))
            pod->runs_elsewhere = running;
        has_platform_error |= pod->status.platform_error || pod->log.error;
        if (!needs_log(pod))
            continue;
        crashed = crashed ? crashed : pod;
        pod->crashed_alike =
            strcmp(first_crashed(pod), first_crashed(crashed)) == 0 ? crashed : pod;
    }
    return blames_platform && (has_platform_error || running);
}

static void compare_of_one_template(const struct placed_pod *pods, size_t count)
{
    const struct dumped_pod *running = NULL;
    osfilter_platform_set run_on = 0, fail_on = 0;
    for (size_t i = 0; i < count; i++) {
        if (!pods[i].has_known_platform || !pods[i].pod->status.runs)
            continue;
        running = running ? running : pods[i].pod;
        run_on |= pods[i].listed;
    }
    size_t refusing_platforms = 0;
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && compare_platforms(&pods[start], &pods[end]) == 0)
            end++;
        if (compare_on_one_platform(&pods[start], end - start, running)) {
            refusing_platforms++;
            fail_on |= pods[start].listed;
        }
    }
    for (size_t i = 0; i < count; i++) {
        struct dumped_pod *pod = pods[i].pod;
        pod->siblings_run_on = run_on;
        pod->siblings_fail_on = fail_on;
        pod->fails_everywhere = !running && refusing_platforms > 1;
    }
}

static void compare_of_one_owner(const struct placed_pod *pods, size_t count)
{
    osfilter_platform_set run_on = 0;
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && compare_templates(&pods[start], &pods[end]) == 0)
            end++;
        compare_of_one_template(&pods[start], end - start);
        run_on |= pods[start].pod->siblings_run_on;
    }
    for (size_t i = 0; i < count; i++)
        pods[i].pod->owner_runs_on = run_on;
}

void compare_siblings(struct pod_dump *dump)
{
    struct buffer placed = { 0 };
    for (size_t i = 0; i < dump_pod_count(dump); i++) {
        struct placed_pod pod = place(dump, dump_pod_at(dump, i));
        buffer_append(&placed, &pod, sizeof pod);
    }
    struct placed_pod *pods = BUFFER_ITEMS(&placed, struct placed_pod);
    size_t count = BUFFER_COUNT(&placed, struct placed_pod);
    if (count > 0)
        qsort(pods, count, sizeof *pods, compare_placed);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && compare_owners(pods[start].pod, pods[end].pod) == 0)
            end++;
        compare_of_one_owner(&pods[start], end - start);
    }
    buffer_free(&placed);
}
