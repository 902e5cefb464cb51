/* Loads the library. The program holds no copy of the rule: every verdict comes through here. */
#ifndef CLI_UTIL_LOADER_H
#define CLI_UTIL_LOADER_H

#include "common/buffer.h"
#include "osfilter.h"

#define PLUGIN_FUNCTIONS(X)  \
    X(abi_version)           \
    X(admission_review)      \
    X(assessment_free)       \
    X(extender_filter)       \
    X(extender_preempt)      \
    X(filter)                \
    X(images_fitting)        \
    X(images_free)           \
    X(images_get)            \
    X(images_new)            \
    X(images_put_fields)     \
    X(nodes_add)             \
    X(nodes_arch)            \
    X(nodes_build)           \
    X(nodes_count)           \
    X(nodes_find)            \
    X(nodes_free)            \
    X(nodes_name)            \
    X(nodes_new)             \
    X(nodes_new_detailed)    \
    X(nodes_os)              \
    X(nodes_put)             \
    X(nodes_remove)          \
    X(options_check)         \
    X(platforms_assume)      \
    X(platforms_describe)    \
    X(platforms_expand)      \
    X(platforms_find)        \
    X(platforms_free)        \
    X(platforms_from_nodes)  \
    X(platforms_name)        \
    X(platforms_of)          \
    X(platforms_parse)       \
    X(pod_assess)            \
    X(pod_doubtful_image)    \
    X(pod_free)              \
    X(pod_image)             \
    X(pod_parse)             \
    X(pod_unfit_image)       \
    X(reply_body)            \
    X(reply_cause)           \
    X(reply_count)           \
    X(reply_free)            \
    X(reply_known_images)    \
    X(reply_message)         \
    X(reply_missing_image)   \
    X(reply_namespace)       \
    X(reply_outcome)         \
    X(reply_pull_secret)     \
    X(reply_service_account) \
    X(reply_subject)         \
    X(reply_unknown_nodes)   \
    X(rule_at)               \
    X(status_message)        \
    X(vector_path)           \
    X(verdict_message)       \
    X(verdict_reason)

/* `plugin.filter` is osfilter_filter, and so on. */
struct plugin {
    void *handle;
    struct buffer path;
#define DECLARE(name) __typeof__(osfilter_##name) *(name);
    PLUGIN_FUNCTIONS(DECLARE)
#undef DECLARE
};

/* Loads `path`, or else $OSFILTER_PLUGIN, or else the library that came with the program.
 * Complains on failure. Unload in either case. */
bool plugin_load(struct plugin *plugin, const char *path);
void plugin_unload(struct plugin *plugin);

#endif
