#include "lib/rule/assess.h"

#include "lib/arguments.h"
#include "lib/rule/rule.h"
#include "lib/rule/schedulable.h"

/* Users' objects store the paths, in the annotation osfilter/reason. */
struct field {
    const char *path;
    const char *cause;
};

static const struct field selector_field = { "spec.nodeSelector", NULL };
static const struct field affinity_field = { "spec.affinity.nodeAffinity", "affinity" };

/* The field for which the system's kubelet refuses the pod; all NULL if it does not. */
static struct field refused_for(const osfilter_pod *pod, osfilter_systems system)
{
    static const struct field fields[VERDICT_LIMIT] = {
        [OSFILTER_SYSCTL_FORBIDDEN] = { "spec.securityContext.sysctls", "sysctls" },
        [OSFILTER_POD_LABEL_MISMATCH] = { "metadata.labels[\"" OS_LABEL "\"]", "os-label" },
        [OSFILTER_POD_OS_MISMATCH] = { "spec.os.name", "os-field" },
        [OSFILTER_POD_LEVEL_RESOURCES] = { "spec.resources", "pod-resources" },
    };

    return fields[judge_system(pod, system)];
}

static const char *unschedulable_for(const osfilter_pod *pod, osfilter_systems system)
{
    if (is_schedulable(&pod->selection, system))
        return NULL;
    struct selection selector_alone = pod->selection;
    selector_alone.needs_term = false;
    return is_schedulable(&selector_alone, system) ? affinity_field.path : selector_field.path;
}

/* Returns the field that keeps the pod off the system. */
static const char *assess_system(const osfilter_pod *pod, osfilter_systems system,
                                 osfilter_assessment *result)
{
    const char *refused = refused_for(pod, system).path;
    const char *unschedulable = unschedulable_for(pod, system);
    result->admitted |= refused ? 0 : system;
    result->schedulable |= unschedulable ? 0 : system;
    return refused ? refused : unschedulable;
}

/* EKS gives a Windows pod its address only if the selector says so; affinity does not count. */
static bool is_windows_by_affinity_alone(const osfilter_pod *pod)
{
    struct selection affinity_alone = pod->selection;
    affinity_alone.selected_labels = 0;
    return !symbol_is_set(&pod->selection.selector[LABEL_OS]) &&
           !is_schedulable(&affinity_alone, OSFILTER_LINUX);
}

/* Sets `pin`, and returns what calls for it. */
static struct field choose_pin(const osfilter_pod *pod, osfilter_assessment *result)
{
    osfilter_systems runs_on = result->admitted & result->schedulable;
    if (runs_on == BOTH_SYSTEMS && result->guessed) {
        result->pin = result->guessed;
        return (struct field){ result->guess_cause, NULL };
    }
    if (runs_on && runs_on != result->schedulable) {
        result->pin = runs_on;
        return refused_for(pod, BOTH_SYSTEMS ^ runs_on);
    }
    if (runs_on == OSFILTER_WINDOWS && is_windows_by_affinity_alone(pod)) {
        result->pin = runs_on;
        return affinity_field;
    }
    return (struct field){ 0 };
}

osfilter_assessment assess(const osfilter_pod *pod, const char **pin_cause)
{
    osfilter_assessment result = {
        .size = sizeof result,
        .guessed = pod->guess.system,
        .guess_cause = pod->guess.cause,
        .selects_os = pod->selection.names_os,
    };
    result.linux_ruled_out_by = assess_system(pod, OSFILTER_LINUX, &result);
    result.windows_ruled_out_by = assess_system(pod, OSFILTER_WINDOWS, &result);

    struct field pin_field = choose_pin(pod, &result);
    result.pin_reason = pin_field.path;
    *pin_cause = pin_field.cause;
    return result;
}

osfilter_status osfilter_pod_assess(const osfilter_pod *pod, osfilter_assessment *out)
{
    if (!pod || !out || !is_struct_size(out->size))
        return OSFILTER_ERROR_ARGUMENT;

    const char *pin_cause;
    osfilter_assessment result = assess(pod, &pin_cause);
    result.size = out->size;
    memset(out, 0, result.size);
    memcpy(out, &result, result.size < sizeof result ? result.size : sizeof result);
    return OSFILTER_OK;
}
