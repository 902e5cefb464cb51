/* All that the rule knows of a node. A cluster has thousands of nodes and a handful of these. */
#ifndef LIB_RULE_PLATFORM_H
#define LIB_RULE_PLATFORM_H

#include "common/buffer.h"
#include "common/labels.h"
#include "common/systems.h"
#include "lib/rule/architecture.h"
#include "lib/rule/symbol.h"
#include "lib/rule/windows_version.h"
#include "osfilter.h"

enum label {
    LABEL_OS,
    LABEL_BETA_OS,
    LABEL_ARCH,
    LABEL_BETA_ARCH,
    LABEL_BUILD,
    LABEL_COUNT,
    LABEL_OTHER = LABEL_COUNT,
};

/* Sets of labels that say the same thing. */
enum {
    OS_LABELS = 1U << LABEL_OS | 1U << LABEL_BETA_OS,
    ARCH_LABELS = 1U << LABEL_ARCH | 1U << LABEL_BETA_ARCH,
    BUILD_LABELS = 1U << LABEL_BUILD,
};

static inline enum label label_of(struct text key)
{
    return text_is(key, OS_LABEL)          ? LABEL_OS
           : text_is(key, BETA_OS_LABEL)   ? LABEL_BETA_OS
           : text_is(key, ARCH_LABEL)      ? LABEL_ARCH
           : text_is(key, BETA_ARCH_LABEL) ? LABEL_BETA_ARCH
           : text_is(key, BUILD_LABEL)     ? LABEL_BUILD
                                           : LABEL_OTHER;
}

/* A node's fields, as it reports them. */
struct node_facts {
    struct text name;
    struct node_info {
        struct text operating_system;
        struct text architecture;
        struct text kernel_version;
        struct text kubelet_version;
    } info;
    struct text labels[LABEL_COUNT];
};

/* Nearly every node is one of these: Windows of each of `server_builds`, or Linux. */
enum {
    USUAL_WINDOWS,
    USUAL_LINUX = SERVER_BUILD_COUNT,
    USUAL_PLATFORMS,
};

/* To a pod that asks only about the OS, all nodes of a class are alike. */
enum {
    CLASS_LINUX,
    CLASS_WINDOWS,
    CLASS_OLD_WINDOWS, /* whose kubelet does not refuse pod-level resources */
    OS_CLASSES, /* stands for none: another OS, or an OS label that is missing or mis-cased */
};

struct platform {
    osfilter_systems system; /* 0 for any other OS, and for an unknown one */
    bool is_known_non_linux;
    bool refuses_pod_resources;
    bool has_labels; /* false in a stand-in, where selectors are not judged */
    uint8_t usual;   /* USUAL_PLATFORMS if it is none of them */
    uint8_t os_class;
    architecture_set architecture;
    windows_version version;
    struct symbol os;
    struct symbol labels[LABEL_COUNT];
    struct symbol arch;
    struct symbol build;
};

/* The result borrows from `facts` and `scratch`. False if `scratch` cannot grow. */
bool platform_describe(struct platform *platform, const struct node_facts *facts,
                       struct buffer *scratch);

/* Stands in for a node of which only the system is known, or not even that (0). */
struct platform platform_stand_in(osfilter_systems system);

bool platform_equal(const struct platform *a, const struct platform *b);
uint64_t platform_hash(uint64_t seed, const struct platform *platform);

/* As a node of that build has it. Absent for 0. */
static inline struct symbol build_label(windows_version build, char room[WINDOWS_VERSION_SIZE])
{
    return symbol_of(build ? windows_version_name(build, room) : (struct text){ 0 });
}

static inline uint64_t system_code(osfilter_systems system)
{
    return symbol_of(system_text(system)).code;
}

#endif
