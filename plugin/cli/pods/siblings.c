#include "cli/pods/siblings.h"

#include <stdlib.h>

#include "cli/pods/assessment.h"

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

static bool shows_where_it_runs(const struct placed_pod *placed)
{
    return placed->has_known_platform && placed->pod->status.runs &&
           placed->pod->change.kind == IMAGE_UNCHANGED;
}

struct siblings {
    const struct placed_pod *pods;
    size_t count;
};

/* One running pod for each set of images. A few are enough, and keep the search for one linear. */
struct runners {
    const struct placed_pod *pods[8];
    size_t count;
};

static struct runners find_runners(struct siblings among)
{
    struct runners found = { 0 };
    for (size_t i = 0; i < among.count && found.count < COUNT_OF(found.pods); i++) {
        const struct text ids = buffer_text(&among.pods[i].pod->image_ids.pairs);
        bool is_new = shows_where_it_runs(&among.pods[i]);
        for (size_t j = 0; is_new && j < found.count; j++)
            is_new = !text_equal(ids, buffer_text(&found.pods[j]->pod->image_ids.pairs));
        if (is_new)
            found.pods[found.count++] = &among.pods[i];
    }
    return found;
}

/* One that runs what `failing` has, for all that is known; or NULL. */
static const struct dumped_pod *find_running(const struct runners *runners,
                                             const struct placed_pod *failing)
{
    for (size_t i = 0; i < runners->count; i++)
        if (!image_ids_differ(&runners->pods[i]->pod->image_ids, &failing->pod->image_ids,
                              compare_platforms(runners->pods[i], failing) == 0))
            return runners->pods[i]->pod;
    return NULL;
}

/* Where a sibling runs, the platform does not refuse them all, and a log speaks only for its node. */
static bool has_crashed_alike(const struct dumped_pod *pod, const struct dumped_pod *crashed)
{
    return strcmp(first_crashed(pod), first_crashed(crashed)) == 0 &&
           !image_ids_differ(&pod->image_ids, &crashed->image_ids, true) &&
           (!pod->runs_alike || pod->node == crashed->node);
}

/* Returns whether the platform is seen to refuse them all. */
static bool compare_on_one_platform(struct siblings here, const struct runners *anywhere)
{
    const struct runners nearby = find_runners(here);
    const bool blames_platform = here.pods->has_known_platform && all_fail(here.pods, here.count);
    bool has_evidence = false;
    const struct dumped_pod *crashed = NULL;
    for (const struct placed_pod *placed = here.pods; placed < here.pods + here.count; placed++) {
        struct dumped_pod *pod = placed->pod;
        if (fails_to_start(&pod->status) && blames_platform)
            pod->runs_elsewhere = find_running(anywhere, placed);
        else if (fails_to_start(&pod->status))
            pod->runs_alike = find_running(&nearby, placed);
        has_evidence |= pod->status.platform_error || pod->log.error || pod->runs_elsewhere;
        if (!needs_log(pod))
            continue;
        crashed = crashed ? crashed : pod;
        pod->crashed_alike = has_crashed_alike(pod, crashed) ? crashed : pod;
    }
    return blames_platform && has_evidence;
}

/* Siblings have one replacement, and only those that were asked about are parsed. */
static void find_image_changes(const struct pod_dump *dump, struct siblings all)
{
    const struct parsed_pod *replacement = NULL;
    for (size_t i = 0; dump->images && !replacement && i < all.count; i++)
        replacement = all.pods[i].pod->parsed ? replacement_of(all.pods[i].pod) : NULL;
    for (size_t i = 0; replacement && i < all.count; i++) {
        struct dumped_pod *pod = all.pods[i].pod;
        if (pod->status.runs)
            pod->change = find_harmful_change(dump, &pod->image_ids, replacement, pod->node);
    }
}

static void compare_of_one_template(const struct pod_dump *dump, const struct placed_pod *pods,
                                    size_t count)
{
    const struct siblings all = { pods, count };
    osfilter_platform_set run_on = 0, fail_on = 0;
    find_image_changes(dump, all);
    const struct runners runners = find_runners(all);
    for (size_t i = 0; i < count; i++)
        run_on |= shows_where_it_runs(&pods[i]) ? pods[i].listed : 0;
    size_t refusing_platforms = 0;
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && compare_platforms(&pods[start], &pods[end]) == 0)
            end++;
        if (compare_on_one_platform((struct siblings){ &pods[start], end - start }, &runners)) {
            refusing_platforms++;
            fail_on |= pods[start].listed;
        }
    }
    for (size_t i = 0; i < count; i++) {
        struct dumped_pod *pod = pods[i].pod;
        pod->siblings_run_on = run_on;
        pod->siblings_fail_on = fail_on;
        pod->fails_everywhere = runners.count == 0 && refusing_platforms > 1;
    }
}

static void compare_of_one_owner(const struct pod_dump *dump, const struct placed_pod *pods,
                                 size_t count)
{
    osfilter_platform_set run_on = 0;
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && compare_templates(&pods[start], &pods[end]) == 0)
            end++;
        compare_of_one_template(dump, &pods[start], end - start);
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
        compare_of_one_owner(dump, &pods[start], end - start);
    }
    buffer_free(&placed);
}
