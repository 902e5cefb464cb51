#include "lib/rule/refusal.h"

#include "lib/rule/rule.h"
#include "lib/rule/schedulable.h"

static const struct field selector_field = { "spec.nodeSelector", NULL };
const struct field affinity_field = { "spec.affinity.nodeAffinity", "affinity" };
const struct field runtime_class_field = { "spec.runtimeClassName", "runtime-class" };
const struct field resources_field = { "spec.resources", "pod-resources" };

const struct field *refusing_field(const osfilter_pod *pod, osfilter_systems system)
{
    static const struct field sysctls = { "spec.securityContext.sysctls", "sysctls" };
    static const struct field os_label = { "metadata.labels[\"" OS_LABEL "\"]", "os-label" };
    static const struct field os_name = { "spec.os.name", "os-field" };

    /* In the verdicts' order and with no designators, so that a new one cannot be left out. */
    static const struct field *const fields[] = {
        NULL,             /* no verdict */
        NULL,             /* FITS */
        &sysctls,         /* SYSCTL_FORBIDDEN */
        &os_label,        /* POD_LABEL_MISMATCH */
        &os_name,         /* POD_OS_MISMATCH */
        &selector_field,  /* NODE_AFFINITY */
        &resources_field, /* POD_LEVEL_RESOURCES */
        NULL,             /* ASSUMED_OS_MISMATCH is ours, and not the kubelet's */
        &os_name,         /* NODE_OS_UNKNOWN */
        NULL,             /* IMAGE_OS_MISMATCH: images are assessed apart */
        NULL,             /* IMAGE_ARCH_MISMATCH */
        NULL,             /* IMAGE_BUILD_MISMATCH */
    };
    _Static_assert(COUNT_OF(fields) == VERDICT_LIMIT, "say whether the new verdict is a refusal");

    const struct field *field = fields[judge_system(pod, system)];
    /* The controller makes a pod for the node; then the class's selector keeps it Pending. */
    if (!field && has_selector_from_class_alone(pod) && !is_schedulable(&pod->selection, system)) {
        const struct selection own = own_selection(pod);
        field = is_schedulable(&own, system) ? &runtime_class_field : NULL;
    }
    return field;
}

const struct field *unschedulable_field(const osfilter_pod *pod, osfilter_systems system)
{
    struct selection selection = own_selection(pod);
    if (is_schedulable(&selection, system))
        return NULL;
    selection.needs_term = false;
    return symbol_is_set(&selection.contested_label) || !is_schedulable(&selection, system)
               ? &selector_field
               : &affinity_field;
}

const char *ruled_out_by(const osfilter_pod *pod, osfilter_systems system)
{
    const struct field *field = refusing_field(pod, system);
    field = field ? field : unschedulable_field(pod, system);
    return field ? field->path : NULL;
}
