/* The nodes and options that fuzzed pods are judged with. The names are the recorded requests'. */
#ifndef FUZZ_CLUSTER_H
#define FUZZ_CLUSTER_H

#include "fuzz/target.h"

static const char *const cluster[] = {
    ("{\"metadata\":{\"name\":\"linux-0\",\"labels\":{\"kubernetes.io/os\":\"linux\","
     "\"beta.kubernetes.io/os\":\"linux\",\"kubernetes.io/arch\":\"amd64\",\"pool\":\"1\"}},"
     "\"spec\":{\"taints\":[{\"key\":\"k\",\"effect\":\"NoSchedule\"}]}}"),
    ("{\"metadata\":{\"name\":\"windows-0\",\"labels\":{\"kubernetes.io/os\":\"windows\","
     "\"beta.kubernetes.io/os\":\"windows\",\"node.kubernetes.io/windows-build\":\"20348\"}}}"),
    "{\"metadata\":{\"name\":\"unknown-0\"}}",
};

static const osfilter_options assuming_linux = { sizeof assuming_linux, OSFILTER_LINUX };

static const char doubted_pod[] = "{\"spec\":{\"containers\":[{\"image\":\"s\"}],"
                                  "\"tolerations\":[{\"key\":\"k\"}]}}";

static inline const osfilter_nodes *cluster_nodes(void)
{
    static osfilter_nodes *nodes;
    if (nodes)
        return nodes;
    require(osfilter_nodes_new_detailed(&nodes, NULL) == OSFILTER_OK);
    for (size_t i = 0; i < COUNT_OF(cluster); i++)
        require(osfilter_nodes_put(nodes, cluster[i], strlen(cluster[i]), NULL) == OSFILTER_OK);
    return nodes;
}

static inline const osfilter_images *cluster_images(void)
{
    static const char *const known[][2] = {
        { "l", "{\"manifests\":[{\"platform\":{\"os\":\"linux\",\"architecture\":\"amd64\"}}]}" },
        { "w", "{\"manifests\":[{\"platform\":{\"os\":\"windows\",\"architecture\":\"amd64\","
               "\"os.version\":\"10.0.17763\"}}]}" },
        { "s", "{\"os\":\"linux\",\"architecture\":\"amd64\"}" }, /* a single manifest */
    };
    static osfilter_images *images;
    if (images)
        return images;
    require(osfilter_images_new(&images, NULL) == OSFILTER_OK);
    for (size_t i = 0; i < COUNT_OF(known); i++)
        require(osfilter_images_put(images, known[i][0], 1, known[i][1], strlen(known[i][1]),
                                    NULL) == OSFILTER_OK);
    return images;
}

/* With those images and Nodes, and a list that has a group at zero. */
static inline osfilter_options in_cluster(void)
{
    static const char list[] = "nodes,linux/arm64,windows/amd64";
    static osfilter_platforms *platforms;
    if (!platforms) {
        osfilter_platforms *of_nodes;
        require(osfilter_platforms_from_nodes(cluster_nodes(), &of_nodes, NULL) == OSFILTER_OK);
        require(osfilter_platforms_expand(list, strlen(list), of_nodes, &platforms, NULL) == 0);
        osfilter_platforms_free(of_nodes);
    }
    osfilter_options options = assuming_linux;
    options.images = cluster_images();
    options.platforms = platforms;
    options.nodes = cluster_nodes();
    return options;
}

#endif
