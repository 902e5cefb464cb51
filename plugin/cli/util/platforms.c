#include "cli/util/platforms.h"

#include "cli/util/memory.h"
#include "cli/util/terminal.h"

/* Takes over `list`. */
static bool put_in_options(struct cluster_platforms *platforms, osfilter_platforms *list,
                           osfilter_error *error)
{
    platforms->lib->platforms_free(platforms->list);
    platforms->options->platforms = platforms->list = list;
    return platforms->lib->options_check(platforms->options, error) == OSFILTER_OK;
}

bool platforms_parse(struct cluster_platforms *platforms, bool is_given, osfilter_error *error)
{
    const struct plugin *lib = platforms->lib;
    const struct text entries = buffer_text(&platforms->entries);
    osfilter_platforms *list;
    const osfilter_status status =
        memory_note(is_given ? lib->platforms_parse(entries.data, entries.len, &list, error)
                             : lib->platforms_assume(&list, error));
    platforms->is_assumed = !is_given;
    platforms->needs_nodes = status == OSFILTER_ERROR_NO_NODES;
    return platforms->needs_nodes ||
           (status == OSFILTER_OK && put_in_options(platforms, list, error));
}

void platforms_prefer_nodes(struct cluster_platforms *platforms, const osfilter_nodes *nodes)
{
    osfilter_platforms *of_nodes = NULL;
    if (!platforms->is_assumed || memory_note(platforms->lib->platforms_from_nodes(
                                      nodes, &of_nodes, NULL)) == OSFILTER_ERROR_NO_NODES)
        return;
    platforms->lib->platforms_free(of_nodes);
    buffer_puts(&platforms->entries, "nodes");
    platforms->is_assumed = false;
    platforms->needs_nodes = true;
}

static void name_nodes_left_out(const struct plugin *lib, const osfilter_platforms *of_nodes,
                                const osfilter_nodes *nodes)
{
    osfilter_platform_set found;
    for (size_t i = 0; i < lib->nodes_count(nodes); i++)
        if (!of_nodes || lib->platforms_find(of_nodes, nodes, i, &found) != OSFILTER_OK)
            inform(
                "left out the node %s in listing the platforms: its OS or architecture is unknown",
                lib->nodes_name(nodes, i, NULL));
}

bool platforms_take_nodes(struct cluster_platforms *platforms, const osfilter_nodes *nodes)
{
    const struct plugin *lib = platforms->lib;
    platforms->options->nodes = lib->nodes_count(nodes) > 0 ? nodes : NULL;
    if (!platforms->needs_nodes)
        return true;
    if (!platforms->options->nodes)
        return complain("--platforms nodes: the input has no Node: add the output of 'kubectl get "
                        "nodes -o json', or list the platforms");

    const struct text entries = buffer_text(&platforms->entries);
    osfilter_platforms *of_nodes, *list;
    osfilter_error error;
    osfilter_status status = memory_note(lib->platforms_from_nodes(nodes, &of_nodes, &error));
    if (status == OSFILTER_OK || status == OSFILTER_ERROR_NO_NODES)
        name_nodes_left_out(lib, of_nodes, nodes);
    if (status == OSFILTER_OK)
        status =
            memory_note(lib->platforms_expand(entries.data, entries.len, of_nodes, &list, &error));
    lib->platforms_free(of_nodes);
    return (status == OSFILTER_OK && put_in_options(platforms, list, &error)) ||
           complain("cannot list the platforms of the nodes: %s", error.message);
}

void platforms_release(struct cluster_platforms *platforms)
{
    if (platforms->list)
        platforms->lib->platforms_free(platforms->list);
    platforms->list = NULL;
    buffer_free(&platforms->entries);
}

void put_platforms(struct buffer *out, const struct plugin *lib, const osfilter_platforms *list,
                   osfilter_platform_set set)
{
    char words[OSFILTER_PLATFORM_WORDS];
    if (lib->platforms_describe(list, set, words, sizeof words) == OSFILTER_OK)
        buffer_puts(out, words);
}

void put_assumption(struct buffer *out, const struct cluster_platforms *platforms)
{
    buffer_puts(out, "The cluster is assumed to have ");
    put_platforms(out, platforms->lib, platforms->list, ALL_PLATFORMS);
    buffer_puts(out, ": give its own platforms with --platforms");
}

osfilter_systems systems_of(const struct plugin *lib, const osfilter_platforms *list,
                            osfilter_platform_set set)
{
    return (set & lib->platforms_of(list, OSFILTER_LINUX) ? OSFILTER_LINUX : 0U) |
           (set & lib->platforms_of(list, OSFILTER_WINDOWS) ? OSFILTER_WINDOWS : 0U);
}
