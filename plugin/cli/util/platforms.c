#include "cli/util/platforms.h"

#include "cli/util/memory.h"
#include "cli/util/terminal.h"
#include "common/bounds.h"
#include "common/platform_names.h"

/* ---- The list -------------------------------------------------------------------------------- */

/* The library checks its options when it is given a pod. */
static bool put_in_options(struct cluster_platforms *platforms, osfilter_error *error)
{
    osfilter_pod *pod;
    platforms->options->platforms = platforms->list;
    osfilter_status status =
        memory_note(platforms->lib->pod_parse("{}", strlen("{}"), platforms->options, &pod, error));
    platforms->lib->pod_free(pod);
    return status == OSFILTER_OK;
}

bool platforms_parse(struct cluster_platforms *platforms, struct text list, osfilter_error *error)
{
    return memory_note(platforms->lib->platforms_parse(list.data, list.len, &platforms->list,
                                                       error)) == OSFILTER_OK &&
           put_in_options(platforms, error);
}

bool platforms_take_from_nodes(struct cluster_platforms *platforms, const osfilter_nodes *nodes)
{
    const struct plugin *lib = platforms->lib;
    if (!platforms->are_from_nodes || platforms->list)
        return true;
    osfilter_error error;
    bool is_listed =
        memory_note(lib->platforms_from_nodes(nodes, &platforms->list, &error)) == OSFILTER_OK;
    for (size_t i = 0; i < lib->nodes_count(nodes); i++) {
        osfilter_platform_set found;
        if (is_listed ? lib->platforms_find(platforms->list, nodes, i, &found) != OSFILTER_OK
                      : error.status == OSFILTER_ERROR_NO_NODES)
            inform("--platforms nodes: left out the node %s, whose OS or architecture is unknown",
                   lib->nodes_name(nodes, i, NULL));
    }
    if (!is_listed && lib->nodes_count(nodes) == 0)
        return complain("--platforms nodes: the input has no Node: add the output of 'kubectl get "
                        "nodes -o json', or list the platforms");
    return (is_listed && put_in_options(platforms, &error)) ||
           complain("--platforms nodes: %s", error.message);
}

void platforms_release(struct cluster_platforms *platforms)
{
    if (platforms->list)
        platforms->lib->platforms_free(platforms->list);
    platforms->list = NULL;
}

/* ---- In words -------------------------------------------------------------------------------- */

static size_t list_names(const struct plugin *lib, const osfilter_platforms *list,
                         osfilter_platform_set set, struct text names[MAX_LISTED_PLATFORMS])
{
    size_t count = 0;
    struct text name;
    for (size_t i = 0;
         i < MAX_LISTED_PLATFORMS && (name.data = lib->platforms_name(list, i, &name.len)); i++)
        if (set & UINT64_C(1) << i)
            names[count++] = name;
    return count;
}

/* Less its build, if that is a usual one. */
static struct text without_usual_build(struct text name)
{
    const char *colon = strchr(name.data, ':');
    for (size_t i = 0; colon && i < SERVER_BUILD_COUNT; i++)
        if (strcmp(colon + 1, server_build_names[i]) == 0)
            return (struct text){ name.data, (size_t)(colon - name.data) };
    return name;
}

/* Makes one entry of each that stands there with every usual build. Returns the new count. */
static size_t join_builds(const struct text *names, size_t count, struct text *joined)
{
    size_t joined_count = 0;
    for (size_t i = 0; i < count; i++) {
        const struct text stem = without_usual_build(names[i]);
        size_t alike = 0, before = 0;
        for (size_t j = 0; j < count; j++) {
            alike += text_equal(without_usual_build(names[j]), stem);
            before = j < i ? alike : before;
        }
        if (alike < SERVER_BUILD_COUNT || before == 0)
            joined[joined_count++] = alike < SERVER_BUILD_COUNT ? names[i] : stem;
    }
    return joined_count;
}

void put_platforms(struct buffer *out, const struct plugin *lib, const osfilter_platforms *list,
                   osfilter_platform_set set)
{
    struct text names[MAX_LISTED_PLATFORMS], joined[MAX_LISTED_PLATFORMS];
    const size_t count = join_builds(names, list_names(lib, list, set, names), joined);
    for (size_t i = 0; i < count; i++) {
        buffer_puts(out, i == 0 ? "" : i + 1 < count ? ", " : " and ");
        buffer_append(out, joined[i].data, joined[i].len);
    }
}

void put_doubt(struct buffer *out, const osfilter_image_use *use)
{
    buffer_printf(out, "says %s, but ", use->built_for);
    if (strcmp(use->doubt, "name") == 0)
        buffer_printf(out, "its name says %s (rebuild it for the platform that it is meant for)",
                      use->doubt_detail);
    else if (strcmp(use->doubt, "label") == 0)
        buffer_printf(out,
                      "the pod selects on %s, which may stand for another architecture (if it does "
                      "not, give --neutral-label %s or --trust-single-manifests)",
                      use->doubt_detail, use->doubt_detail);
    else if (strcmp(use->doubt, "runtime-class") == 0)
        buffer_puts(out,
                    "the pod has a RuntimeClass, which may run it on another Windows build (if "
                    "it does not, select the image's own build)");
    else
        buffer_puts(
            out,
            "the pod selects another architecture (rebuild it for that one, or select its own)");
}

/* One with no build to go out of date, if there is one. */
const char *suggested_platform(const struct plugin *lib, const osfilter_platforms *list,
                               osfilter_platform_set set)
{
    struct text names[MAX_LISTED_PLATFORMS];
    const size_t count = list_names(lib, list, set, names);
    for (size_t i = 0; i < count; i++)
        if (!strchr(names[i].data, ':'))
            return names[i].data;
    return count > 0 ? names[0].data : NULL;
}
