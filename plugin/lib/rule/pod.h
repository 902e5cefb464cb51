/* The inside of osfilter_pod: all that the rule knows of a pod, whether from JSON or from fields. */
#ifndef LIB_RULE_POD_H
#define LIB_RULE_POD_H

#include "lib/rule/platform_list.h"
#include "lib/rule/pod_images.h"
#include "lib/rule/selection.h"

struct guess {
    osfilter_systems system; /* 0 for no guess */
    const char *cause;
};

struct osfilter_pod {
    /* For verdicts. */
    bool has_sysctls;
    bool has_pod_resources;
    struct guess guess;
    struct symbol os_label;
    struct symbol os_name;
    struct selection selection;
    struct pod_images images;

    /* For the guess and the pin. */
    bool has_skip_label;
    bool is_mirror;
    bool seeks_virtual_node;
    bool is_daemon_set_template;
    bool has_namespace_selector; /* on a label that may mean an OS */
    architecture_set cluster_architectures;
    const struct platform_list *platforms; /* NULL unless they are declared */

    /* The same, but known only where pod_builder_wants_clues(). */
    bool has_node_name;
    bool is_daemon_pod;
    bool has_runtime_class;
    bool has_host_process;
    const char *windows_hint; /* NULL for none */
};

static inline bool pod_states_os(const osfilter_pod *pod)
{
    return symbol_is_set(&pod->os_label) || symbol_is_set(&pod->os_name) || pod->selection.names_os;
}

/* Its node is settled, so a pin could only make the kubelet refuse it. */
static inline bool pod_has_its_node(const osfilter_pod *pod)
{
    return pod->has_node_name || pod->is_daemon_pod;
}

/* A DaemonSet's controller picks nodes without the selector of the template's RuntimeClass. */
static inline bool has_selector_from_class_alone(const osfilter_pod *pod)
{
    return pod->is_daemon_set_template &&
           pod->selection.selected_labels != pod->selection.own_labels;
}

/* What decides the nodes that it is sent to. */
static inline struct selection own_selection(const osfilter_pod *pod)
{
    struct selection own = pod->selection;
    if (pod->is_daemon_set_template)
        own.selected_labels = own.own_labels;
    return own;
}

/* Copies a pod that borrows its strings and platforms to the heap, with them behind it. The copy takes over the
 * pod's buffers. NULL if memory ran out, and then the pod is as it was. */
osfilter_pod *pod_detach(osfilter_pod *pod);

void pod_release(osfilter_pod *pod);

#endif
