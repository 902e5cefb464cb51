/* All that the rule knows of a node. A cluster has thousands of nodes and a handful of these. */
#ifndef LIB_RULE_PLATFORM_H
#define LIB_RULE_PLATFORM_H

#include "common/buffer.h"
#include "lib/rule/symbol.h"
#include "osfilter.h"

#define OS_LABEL "kubernetes.io/os"

enum label {
    LABEL_OS,
    LABEL_BETA_OS,
    LABEL_ARCH,
    LABEL_BETA_ARCH,
    LABEL_BUILD,
    LABEL_COUNT,
    LABEL_OTHER = LABEL_COUNT,
};

static inline enum label label_of(struct text key)
{
    return text_is(key, OS_LABEL)                             ? LABEL_OS
           : text_is(key, "beta." OS_LABEL)                   ? LABEL_BETA_OS
           : text_is(key, "kubernetes.io/arch")               ? LABEL_ARCH
           : text_is(key, "beta.kubernetes.io/arch")          ? LABEL_BETA_ARCH
           : text_is(key, "node.kubernetes.io/windows-build") ? LABEL_BUILD
                                                              : LABEL_OTHER;
}

/* A node's fields, as it reports them. */
struct node_facts {
    struct text name;
    struct text operating_system;
    struct text kubelet_version;
    struct text labels[LABEL_COUNT];
};

struct platform {
    osfilter_systems system; /* 0 for any other OS, and for an unknown one */
    bool is_known_non_linux;
    bool refuses_pod_resources;
    bool has_labels; /* false in a stand-in, where selectors are not judged */
    struct symbol os;
    struct symbol labels[LABEL_COUNT];
};

/* The result borrows from `facts` and `scratch`. False if `scratch` cannot grow. */
bool platform_describe(struct platform *platform, const struct node_facts *facts,
                       struct buffer *scratch);

/* Stands in for a node of which only the system is known, or not even that (0). */
struct platform platform_stand_in(osfilter_systems system);

bool platform_equal(const struct platform *a, const struct platform *b);
uint64_t platform_hash(uint64_t seed, const struct platform *platform);

const char *system_name(osfilter_systems system);

#endif
