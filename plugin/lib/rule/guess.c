#include "lib/rule/guess.h"

static bool images_rule_out_an_os(const struct pod_images *images)
{
    return images->on_usual[USUAL_LINUX].os || images->on_usual[USUAL_WINDOWS].os;
}

const char *reason_to_doubt(const osfilter_pod *pod, osfilter_systems system)
{
    if (pod->has_runtime_class)
        return "runtime-class";
    if (pod->seeks_virtual_node)
        return "virtual-node";
    if (pod->has_namespace_selector)
        return "namespace-selector";
    if (symbol_is_set(&pod->selection.other_label))
        return CAUSE_OTHER_SELECTOR;
    if (system == OSFILTER_LINUX && pod->windows_hint)
        return CAUSE_WINDOWS_HINT;
    return NULL;
}

struct guess guess_os(const osfilter_pod *pod, osfilter_systems default_os)
{
    if (!default_os)
        return (struct guess){ 0, "no-default" };
    if (pod_states_os(pod))
        return (struct guess){ 0, "os-stated" };
    if (pod->has_node_name)
        return (struct guess){ 0, "node-name" };
    if (pod->is_daemon_pod)
        return (struct guess){ 0, "daemon-pod" };
    if (images_rule_out_an_os(&pod->images))
        return (struct guess){ 0, CAUSE_IMAGE };

    if (pod->has_host_process)
        return (struct guess){ OSFILTER_WINDOWS, CAUSE_HOST_PROCESS };
    if (pod->has_sysctls || pod->has_pod_resources)
        return (struct guess){ OSFILTER_LINUX, CAUSE_LINUX_FIELD };

    const char *doubt = reason_to_doubt(pod, default_os);
    return doubt ? (struct guess){ 0, doubt } : (struct guess){ default_os, CAUSE_DEFAULT_OS };
}
