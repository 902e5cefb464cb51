/* The nodes and options that fuzzed pods are judged with. The names are the recorded requests'. */
#ifndef FUZZ_CLUSTER_H
#define FUZZ_CLUSTER_H

#include "fuzz/target.h"

static const char *const cluster[] = {
    "{\"metadata\":{\"name\":\"linux-0\",\"labels\":{\"kubernetes.io/os\":\"linux\","
    "\"beta.kubernetes.io/os\":\"linux\",\"kubernetes.io/arch\":\"amd64\"}}}",
    "{\"metadata\":{\"name\":\"windows-0\",\"labels\":{\"kubernetes.io/os\":\"windows\","
    "\"beta.kubernetes.io/os\":\"windows\",\"node.kubernetes.io/windows-build\":\"20348\"}}}",
    "{\"metadata\":{\"name\":\"unknown-0\"}}",
};

static const osfilter_options assuming_linux = { sizeof assuming_linux, OSFILTER_LINUX };

static inline const osfilter_nodes *cluster_nodes(void)
{
    static osfilter_nodes *nodes;
    if (nodes)
        return nodes;
    require(osfilter_nodes_new(&nodes, NULL) == OSFILTER_OK);
    for (size_t i = 0; i < COUNT_OF(cluster); i++)
        require(osfilter_nodes_put(nodes, cluster[i], strlen(cluster[i]), NULL) == OSFILTER_OK);
    return nodes;
}

/* The images "l", for Linux on amd64, and "w", for Windows 2019. */
static inline osfilter_options with_cluster_images(void)
{
    static const osfilter_text architectures[] = { { "amd64", 5 }, { "arm64", 5 } };
    static const osfilter_image_platform platforms[] = {
        { { "linux", 5 }, { "amd64", 5 } },
        { { "windows", 7 }, { "amd64", 5 }, .os_version = { "10.0.17763", 10 } },
    };
    static osfilter_images *images;
    if (!images) {
        require(osfilter_images_new(&images, NULL) == OSFILTER_OK);
        for (size_t i = 0; i < 2; i++) {
            const osfilter_image_fields image = {
                sizeof image, 0, { platforms[i].os.data, 1 }, &platforms[i], 1
            };
            require(osfilter_images_put_fields(images, &image, NULL) == OSFILTER_OK);
        }
    }
    osfilter_options options = assuming_linux;
    options.images = images;
    options.architectures = architectures;
    options.architecture_count = 2;
    return options;
}

#endif
