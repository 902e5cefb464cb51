#include "cli/webhook/cluster.h"

#include "cli/server/metrics.h"
#include "cli/util/clock.h"
#include "cli/util/terminal.h"

static const char *const gap_words[] = {
    [NODES_NOT_LISTED] = "the Nodes have not been listed yet",
    [NO_PLATFORM_KNOWN] = "no Node shows a known OS and architecture",
    [TOO_MANY_PLATFORMS] = "the Nodes have more platforms than a list can hold: give --platforms "
                           "those that matter, without the entry nodes",
};

static const osfilter_platforms *present_list(const struct cluster *cluster)
{
    return cluster->given->needs_nodes ? cluster->of_nodes.list : cluster->given->list;
}

/* NULL where they are not. */
static const char *why_platforms_are_assumed(const struct cluster *cluster)
{
    return cluster->given->is_assumed
               ? "there is no --platforms, and so no architecture is written: give --platforms "
                 "nodes, or the cluster's list"
               : gap_words[cluster->of_nodes.gap];
}

void cluster_log_platforms(struct cluster *cluster)
{
    const osfilter_platforms *list = present_list(cluster);
    const char *cause = why_platforms_are_assumed(cluster);
    char words[OSFILTER_PLATFORM_WORDS] = "";
    cluster->lib->platforms_describe(list, cluster->lib->platforms_of(list, ~0U), words,
                                     sizeof words);

    struct buffer line = { 0 };
    if (cause)
        buffer_printf(&line, "assuming the platforms %s, as %s", words, cause);
    else if (cluster->lib->platforms_name(list, 1, NULL))
        buffer_printf(&line, "guarding the platforms %s", words);
    else
        buffer_printf(
            &line,
            "guarding the platform %s; with only one, no image is read but for --tolerate-arch",
            words);
    if (!text_equal(buffer_text(&line), buffer_text(&cluster->last_logged)))
        inform("%s", buffer_string(&line));
    buffer_free(&cluster->last_logged);
    cluster->last_logged = line;
}

/* Only a cache that is current calls this, so no platform expires during an outage. */
static void follow_nodes(void *context, const osfilter_nodes *nodes, bool may_have_other_platforms)
{
    struct cluster *cluster = context;
    const double now = clock_now();
    if (cluster->given->needs_nodes &&
        (may_have_other_platforms || now >= cluster->of_nodes.good_until)) {
        node_platforms_update(&cluster->of_nodes, nodes, now);
        cluster_log_platforms(cluster);
    }
}

void cluster_init(struct cluster *cluster, const struct plugin *lib,
                  const struct cluster_platforms *given)
{
    *cluster = (struct cluster){ lib, given, .of_nodes = { lib, buffer_text(&given->entries) } };
    node_cache_init_detailed(&cluster->cache, lib, follow_nodes, cluster);
    if (given->needs_nodes)
        node_platforms_update(&cluster->of_nodes, NULL, clock_now());
}

void cluster_release(struct cluster *cluster)
{
    watcher_stop(cluster->watcher);
    node_cache_release(&cluster->cache);
    node_platforms_release(&cluster->of_nodes);
    buffer_free(&cluster->last_logged);
}

bool cluster_watch(struct cluster *cluster, const char *kubeconfig)
{
    const char *if_forbidden = "without them, no doubt about an image is settled: allow list and "
                               "watch on nodes, or give --watch-nodes=false";
    cluster->watcher = watcher_start(&cluster->cache, kubeconfig,
                                     cluster->given->needs_nodes ? NULL : if_forbidden);
    return cluster->watcher != NULL;
}

void cluster_lock(struct cluster *cluster, osfilter_options *options)
{
    options->nodes = node_cache_lock(&cluster->cache);
    options->platforms = present_list(cluster);
}

void cluster_unlock(struct cluster *cluster)
{
    node_cache_unlock(&cluster->cache);
}

bool cluster_is_ready(struct cluster *cluster)
{
    return !cluster->given->needs_nodes || node_cache_is_loaded(&cluster->cache);
}

void cluster_write_metrics(struct cluster *cluster, struct buffer *out)
{
    metric_write_heading(out, "osfilter_webhook_platform", "gauge",
                         "Each platform that is listed; always 1.");
    node_cache_lock(&cluster->cache);
    const char *name;
    for (size_t i = 0; (name = cluster->lib->platforms_name(present_list(cluster), i, NULL)); i++)
        buffer_printf(out, "osfilter_webhook_platform{platform=\"%s\"} 1\n", name);
    gauge_write(out, "osfilter_webhook_platforms_assumed",
                "1 if that list is not known to be the cluster's.",
                why_platforms_are_assumed(cluster) != NULL);
    node_cache_unlock(&cluster->cache);
    if (cluster->watcher)
        watcher_write_metrics(cluster->watcher, &cluster->cache, out);
}
