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

/* The Node that its nodeName names, listed or not. */
struct named_node {
    struct symbol name; /* not set if the options' Nodes lack it */
    struct symbol os;
    struct symbol arch;
    windows_version version;
    osfilter_platform_set platforms;
    uint64_t unfit_images; /* a bit for each */
};

/* What the options' Nodes show. Zero where there are none, or no image rules anything out. */
struct node_survey {
    osfilter_platform_set present;        /* listed, and had by a Node */
    osfilter_platform_set selected_unfit; /* of the Nodes that it selects, if its images fit none */
    osfilter_systems surely_open;         /* a Node of which is open, and surely runs every image */
    struct named_node named;
    /* Of the destination's Nodes. Not asked where only platform labels and neutral ones choose. */
    enum {
        NOT_SEEN,
        SELECTS_NO_NODE,
        NAMESPACE_SELECTS_NO_NODE, /* of those that the pod selects */
        SELECTS_SOME_NODE
    } at_destination;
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

    /* For the guess and the assessment. */
    bool has_skip_label;
    bool is_mirror;
    bool seeks_virtual_node;
    bool is_daemon_set_template;
    bool has_node_name;
    bool is_daemon_set_pod;
    bool has_daemon_set_node; /* the one that it was made for */
    bool has_class_selector;  /* its RuntimeClass was among the options' */
    bool lacks_runtime_class; /* it was not, and the pod is a manifest */
    bool has_class_architecture;
    bool has_namespace_selector; /* on a label that may mean an OS */
    struct symbol runtime_class;
    struct symbol namespace_os; /* what that selector asks for */
    struct symbol namespace_architecture;
    struct exclusions recorded;              /* ours, as far as it still has them */
    const struct platform_list *platforms;   /* NULL for the assumed ones */
    const struct platform_list *destination; /* may be NULL */
    bool lacks_destination_toleration;
    bool names_its_hosts; /* by nodeName or otherwise; known only with a destination */
    struct node_survey survey;

    /* The same, but known only where pod_builder_wants_clues(). */
    bool has_host_process;
    const char *windows_hint; /* NULL for none */
};

static inline struct platform_list pod_platform_list(const osfilter_pod *pod)
{
    return pod->platforms ? *pod->platforms : platform_list_assumed();
}

static inline bool pod_has_runtime_class(const osfilter_pod *pod)
{
    return symbol_is_set(&pod->runtime_class);
}

static inline bool pod_states_os(const osfilter_pod *pod)
{
    return symbol_is_set(&pod->os_label) || symbol_is_set(&pod->os_name) || pod->selection.names_os;
}

/* Its node is settled, so a pin could only make the kubelet refuse it. */
static inline bool pod_has_its_node(const osfilter_pod *pod)
{
    return pod->has_node_name || pod->has_daemon_set_node;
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

/* Copies a pod that borrows its strings and platforms to the heap, with them behind it. The copy
 * takes over the pod's buffers. NULL if memory ran out, and then the pod is as it was. */
osfilter_pod *pod_detach(osfilter_pod *pod);

void pod_release(osfilter_pod *pod);

#endif
