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

#endif
