#include "cli/input/workload.h"

static bool is_controller(struct text kind)
{
    static const char *const kinds[] = {
        "Deployment", "ReplicaSet", "ReplicationController", "StatefulSet", "DaemonSet", "Job",
    };

    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (text_is(kind, kinds[i]))
            return true;
    return false;
}

static bool has_containers(struct source *source, struct span spec)
{
    return member_if_object(source, spec, "containers").data != NULL;
}

struct span workload_pod(const struct object *object)
{
    struct source *source = object->source;
    struct span spec = object->spec;
    if (text_is(object->kind, "Pod") || (object->kind.len == 0 && has_containers(source, spec)))
        return object->whole;
    if (text_is(object->kind, "PodTemplate"))
        return span_member(source, object->whole, "template");
    if (text_is(object->kind, "CronJob"))
        spec = span_member(source, span_member(source, spec, "jobTemplate"), "spec");
    if (text_is(object->kind, "CronJob") || is_controller(object->kind))
        return span_member(source, spec, "template");

    struct span template = member_if_object(source, spec, "template");
    return has_containers(source, member_if_object(source, template, "spec")) ? template
                                                                              : (struct span){ 0 };
}

bool is_built_in_workload(const struct object *object)
{
    struct span version = object->api_version;
    bool has_custom_group = version.data && memchr(version.data, '.', version.len);
    return !has_custom_group &&
           (is_controller(object->kind) || text_is(object->kind, "Pod") ||
            text_is(object->kind, "PodTemplate") || text_is(object->kind, "CronJob"));
}

bool has_api_version(const struct object *object, const char *start)
{
    struct span quoted = object->api_version;
    return quoted.data && text_starts_with((struct text){ quoted.data + 1, quoted.len - 1 }, start);
}

/* Under this update policy, OpenKruise refuses any change to a template but its images. */
static bool is_updated_in_place_only(const struct object *object)
{
    struct source *source = object->source;
    const struct span strategy = member_if_object(source, object->spec, "updateStrategy");
    const struct span policies[] = {
        member_if_object(source, strategy, "type"), /* a CloneSet's */
        member_if_object(source, member_if_object(source, strategy, "rollingUpdate"),
                         "podUpdatePolicy"), /* a StatefulSet's */
    };
    for (size_t i = 0; i < COUNT_OF(policies); i++)
        if (policies[i].data && policies[i].data[0] == '"' &&
            text_is(span_string(source, policies[i]), "InPlaceOnly"))
            return true;
    return false;
}

bool is_editable_workload(const struct object *object)
{
    /* In each, spec.template is a whole PodTemplateSpec, which its controller passes on. */
    static const struct {
        const char *api_version_start;
        const char *kind;
    } custom_kinds[] = {
        { "argoproj.io/", "Rollout" },         { "apps.openshift.io/", "DeploymentConfig" },
        { "v1", "DeploymentConfig" },          { "apps.kruise.io/", "CloneSet" },
        { "apps.kruise.io/", "StatefulSet" },  { "apps.kruise.io/", "DaemonSet" },
        { "apps.kruise.io/", "BroadcastJob" },
    };

    for (size_t i = 0; i < COUNT_OF(custom_kinds); i++)
        if (text_is(object->kind, custom_kinds[i].kind) &&
            has_api_version(object, custom_kinds[i].api_version_start))
            return !is_updated_in_place_only(object);
    return is_built_in_workload(object);
}

const char *workload_pod_path(const struct object *object, struct span pod)
{
    return pod.data == object->whole.data         ? ""
           : text_is(object->kind, "PodTemplate") ? "template."
           : text_is(object->kind, "CronJob")     ? "spec.jobTemplate.spec.template."
                                                  : "spec.template.";
}
