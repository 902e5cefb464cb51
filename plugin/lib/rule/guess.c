#include "lib/rule/guess.h"

const char *sign_of_other_os(const osfilter_pod *pod, osfilter_systems system)
{
    if (pod_has_runtime_class(pod))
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
    if (pod->has_daemon_set_node)
        return (struct guess){ 0, "daemon-pod" };
    if (pod_images_systems(&pod->images) != BOTH_SYSTEMS)
        return (struct guess){ 0, CAUSE_IMAGE };

    if (pod->has_host_process)
        return (struct guess){ OSFILTER_WINDOWS, CAUSE_HOST_PROCESS };
    if (pod->has_sysctls || pod->has_pod_resources)
        return (struct guess){ OSFILTER_LINUX, CAUSE_LINUX_FIELD };

    const char *sign = sign_of_other_os(pod, default_os);
    return sign ? (struct guess){ 0, sign } : (struct guess){ default_os, CAUSE_DEFAULT_OS };
}
