/* What the API server refuses for a pod's spec.os: pkg/apis/core/validation, in Kubernetes. */
#include <stdio.h>

#include "cli/inventory/pod_parts.h"

enum place {
    IN_SPEC = 1,
    IN_POD_CONTEXT = 2,
    IN_CONTAINER_CONTEXT = 4,
    IN_EITHER_CONTEXT = IN_POD_CONTEXT | IN_CONTAINER_CONTEXT,
};

/* A list of them ends with `{ 0 }`. */
struct forbidden {
    const char *key;
    enum place places;
    enum {
        IF_PRESENT, /* even as false, or empty */
        IF_TRUE,
        IF_NOT_EMPTY,
    } when;
};

static const struct forbidden on_linux[] = {
    { "windowsOptions", IN_EITHER_CONTEXT },
    { 0 },
};

static const struct forbidden on_windows[] = {
    { "hostPID", IN_SPEC, IF_TRUE },
    { "hostIPC", IN_SPEC, IF_TRUE },
    { "hostUsers", IN_SPEC },
    { "shareProcessNamespace", IN_SPEC },
    { "resources", IN_SPEC },
    { "sysctls", IN_POD_CONTEXT, IF_NOT_EMPTY },
    { "fsGroup", IN_POD_CONTEXT },
    { "fsGroupChangePolicy", IN_POD_CONTEXT },
    { "supplementalGroups", IN_POD_CONTEXT },
    { "supplementalGroupsPolicy", IN_POD_CONTEXT },
    { "seLinuxChangePolicy", IN_POD_CONTEXT },
    { "seLinuxOptions", IN_EITHER_CONTEXT },
    { "seccompProfile", IN_EITHER_CONTEXT },
    { "appArmorProfile", IN_EITHER_CONTEXT },
    { "runAsUser", IN_EITHER_CONTEXT },
    { "runAsGroup", IN_EITHER_CONTEXT },
    { "capabilities", IN_CONTAINER_CONTEXT },
    { "readOnlyRootFilesystem", IN_CONTAINER_CONTEXT },
    { "privileged", IN_CONTAINER_CONTEXT },
    { "allowPrivilegeEscalation", IN_CONTAINER_CONTEXT },
    { "procMount", IN_CONTAINER_CONTEXT },
    { 0 },
};

struct validation {
    const struct pod_parts *pod;
    const char *os;
    const struct forbidden *fields;
};

static bool is_set(struct source *source, const struct forbidden *field, struct span value)
{
    return field->when == IF_TRUE        ? span_is_true(source, value)
           : field->when == IF_NOT_EMPTY ? span_has_elements(source, value)
                                         : value.data != NULL;
}

static void check_place(const struct validation *v, struct span object, enum place place,
                        const char *path)
{
    struct pick picks[COUNT_OF(on_windows)] = { 0 };
    struct span values[COUNT_OF(on_windows)];
    for (size_t i = 0; v->fields[i].key; i++)
        picks[i] = (struct pick){ v->fields[i].key, &values[i] };
    span_pick(v->pod->source, object, picks);

    for (size_t i = 0; picks[i].key; i++)
        if (v->fields[i].places & place && is_set(v->pod->source, &v->fields[i], values[i]))
            remark(v->pod->inventory, &os_invalid,
                   "the API server refuses %s%s.%s on a %s pod: remove it", v->pod->path, path,
                   picks[i].key, v->os);
}

static void check_fields(const struct validation *v)
{
    const struct pod_parts *pod = v->pod;
    check_place(v, pod->spec, IN_SPEC, "spec");
    check_place(v, pod->security_context, IN_POD_CONTEXT, "spec.securityContext");

    for (size_t list = 0; list < CONTAINER_LISTS; list++) {
        struct scanner s;
        size_t index = 0;
        for (span_elements(&s, pod->source, pod->containers[list]); scan_element(&s); index++) {
            struct span context = span_member(pod->source, scan_span(&s), "securityContext");
            if (!context.data)
                continue;
            char path[sizeof "spec.ephemeralContainers[18446744073709551615].securityContext"];
            snprintf(path, sizeof path, "spec.%s[%zu].securityContext", container_list_names[list],
                     index);
            check_place(v, context, IN_CONTAINER_CONTEXT, path);
        }
    }
}

/* Only a note: where the feature gate is off, the API server drops the field. */
static void check_stop_signals(const struct pod_parts *pod, struct text os)
{
    if (text_is(os, "linux") || !text_contains(span_json(pod->spec), "stopSignal"))
        return;
    for (size_t list = 0; list < CONTAINER_LISTS; list++) {
        struct scanner s;
        size_t index = 0;
        for (span_elements(&s, pod->source, pod->containers[list]); scan_element(&s); index++) {
            struct span lifecycle = span_member(pod->source, scan_span(&s), "lifecycle");
            struct text signal = span_member_string(pod->source, lifecycle, "stopSignal");
            if (signal.data &&
                (os.len == 0 || !(text_is(signal, "SIGKILL") || text_is(signal, "SIGTERM"))))
                remark(
                    pod->inventory, NO_RULE,
                    "where the feature gate ContainerStopSignals is on, the API server refuses "
                    "%.*s as %sspec.%s[%zu].lifecycle.stopSignal: %s",
                    TEXT_ARGS(text_clip(signal, 64)), pod->path, container_list_names[list], index,
                    os.len == 0 ? "it needs spec.os.name" : "windows has only SIGKILL and SIGTERM");
        }
    }
}

void check_validity(const struct pod_parts *pod)
{
    struct text name = span_member_string(pod->source, pod->os, "name");
    check_stop_signals(pod, name);
    if (!pod->os.data)
        return;
    if (text_is(name, "linux"))
        check_fields(&(struct validation){ pod, "linux", on_linux });
    else if (text_is(name, "windows"))
        check_fields(&(struct validation){ pod, "windows", on_windows });
    else
        remark(pod->inventory, &os_invalid,
               "the API server refuses \"%.*s\" as %sspec.os.name: write linux or windows, in "
               "lower case",
               TEXT_ARGS(text_clip(name, 64)), pod->path);
}
