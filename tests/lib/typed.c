#include "lib/typed.h"

#include <stdlib.h>

#define NEW_LIST(type, count) ((type *)lasting(calloc((count) + 1, sizeof(type))))

static osfilter_text string(const json_t *value)
{
    return (osfilter_text){ json_string_value(value), json_string_length(value) };
}

static bool is_there(const json_t *value)
{
    return value && !json_is_null(value);
}

/* The list's strings, or those at `key` in each of its objects. */
static const osfilter_text *strings(json_t *list, const char *key, size_t *count)
{
    *count = json_array_size(list);
    osfilter_text *texts = NEW_LIST(osfilter_text, *count);
    for (size_t i = 0; i < *count; i++)
        texts[i] = string(key ? member_at(json_array_get(list, i), key) : json_array_get(list, i));
    return texts;
}

static const osfilter_label *labels(json_t *map, size_t *count)
{
    osfilter_label *list = NEW_LIST(osfilter_label, json_object_size(map));
    *count = 0;
    for (void *at = json_object_iter(map); at; at = json_object_iter_next(map, at))
        if (is_there(json_object_iter_value(at)))
            list[(*count)++] = (osfilter_label){ { WITH_LEN(json_object_iter_key(at)) },
                                                 string(json_object_iter_value(at)) };
    return list;
}

static const osfilter_requirement *requirements(json_t *list, size_t *count)
{
    *count = json_array_size(list);
    osfilter_requirement *all = NEW_LIST(osfilter_requirement, *count);
    for (size_t i = 0; i < *count; i++) {
        json_t *one = json_array_get(list, i);
        all[i].key = string(member_at(one, "key"));
        all[i].operator_name = string(member_at(one, "operator"));
        all[i].values = strings(member_at(one, "values"), NULL, &all[i].value_count);
    }
    return all;
}

static const osfilter_term *terms(json_t *list, const char *key, size_t *count)
{
    *count = json_array_size(list);
    osfilter_term *all = NEW_LIST(osfilter_term, *count);
    for (size_t i = 0; i < *count; i++) {
        json_t *one = key ? member_at(json_array_get(list, i), key) : json_array_get(list, i);
        all[i].match_expressions =
            requirements(member_at(one, "matchExpressions"), &all[i].match_expression_count);
        all[i].match_fields =
            requirements(member_at(one, "matchFields"), &all[i].match_field_count);
    }
    return all;
}

static uint32_t windows_flags(json_t *holder)
{
    json_t *options = member_at(holder, "securityContext.windowsOptions");
    return (is_there(options) ? OSFILTER_HAS_WINDOWS_OPTIONS : 0U) |
           (json_is_true(member_at(options, "hostProcess")) ? OSFILTER_HAS_HOST_PROCESS : 0U);
}

static void add_containers(osfilter_pod_fields *fields, json_t *spec)
{
    json_t *list = tree_of("[]");
    json_array_extend(list, member_at(spec, "containers"));
    json_array_extend(list, member_at(spec, "initContainers"));
    osfilter_container *all = NEW_LIST(osfilter_container, json_array_size(list));
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *one = json_array_get(list, i);
        all[i].flags = windows_flags(one);
        all[i].name = string(member_at(one, "name"));
        all[i].image = string(member_at(one, "image"));
        all[i].image_pull_policy = string(member_at(one, "imagePullPolicy"));
        all[i].command = strings(member_at(one, "command"), NULL, &all[i].command_count);
    }
    fields->containers = all;
    fields->container_count = json_array_size(list);
}

static void add_image_volumes(osfilter_pod_fields *fields, json_t *list)
{
    osfilter_image_volume *all = NEW_LIST(osfilter_image_volume, json_array_size(list));
    fields->image_volumes = all;
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *one = json_array_get(list, i);
        if (is_there(member_at(one, "image")))
            all[fields->image_volume_count++] =
                (osfilter_image_volume){ string(member_at(one, "name")),
                                         string(member_at(one, "image.reference")),
                                         string(member_at(one, "image.pullPolicy")) };
    }
}

static void add_resources(osfilter_pod_fields *fields, json_t *spec)
{
    json_t *map = tree_of("{}");
    json_object_update(map, member_at(spec, "resources.requests"));
    json_object_update(map, member_at(spec, "resources.limits"));
    const osfilter_label *quantities = labels(map, &fields->resource_name_count);
    osfilter_text *names = NEW_LIST(osfilter_text, fields->resource_name_count);
    for (size_t i = 0; i < fields->resource_name_count; i++)
        names[i] = quantities[i].key;
    fields->resource_names = names;
}

static void add_tolerations(osfilter_pod_fields *fields, json_t *list)
{
    const osfilter_text *keys = strings(list, "key", &fields->toleration_count);
    const osfilter_text *values = strings(list, "value", &fields->toleration_count);
    osfilter_label *all = NEW_LIST(osfilter_label, fields->toleration_count);
    for (size_t i = 0; i < fields->toleration_count; i++)
        all[i] = (osfilter_label){ keys[i], values[i] };
    fields->tolerations = all;

    osfilter_toleration_scope *scopes = NEW_LIST(osfilter_toleration_scope, json_array_size(list));
    for (size_t i = 0; i < json_array_size(list); i++) {
        scopes[i].operator_name = string(member_at(json_array_get(list, i), "operator"));
        scopes[i].effect = string(member_at(json_array_get(list, i), "effect"));
    }
    fields->toleration_scopes = scopes;
}

osfilter_pod_fields pod_fields_of(json_t *pod)
{
    json_t *spec = member_at(pod, "spec"), *affinity = member_at(spec, "affinity.nodeAffinity");
    json_t *required = member_at(affinity, "requiredDuringSchedulingIgnoredDuringExecution");
    osfilter_pod_fields f = { sizeof f, windows_flags(spec) };
    f.flags |=
        json_array_size(member_at(spec, "securityContext.sysctls")) ? OSFILTER_HAS_SYSCTLS : 0U;
    f.flags |= is_there(member_at(spec, "os")) ? OSFILTER_HAS_OS : 0U;
    f.flags |= is_there(required) ? OSFILTER_HAS_REQUIRED_AFFINITY : 0U;
    f.labels = labels(member_at(pod, "metadata.labels"), &f.label_count);
    f.annotations = labels(member_at(pod, "metadata.annotations"), &f.annotation_count);
    f.owner_kinds =
        strings(member_at(pod, "metadata.ownerReferences"), "kind", &f.owner_kind_count);
    f.os_name = string(member_at(spec, "os.name"));
    f.node_name = string(member_at(spec, "nodeName"));
    f.runtime_class_name = string(member_at(spec, "runtimeClassName"));
    f.node_selector = labels(member_at(spec, "nodeSelector"), &f.node_selector_count);
    f.required_terms =
        terms(member_at(required, "nodeSelectorTerms"), NULL, &f.required_term_count);
    f.preferred_terms =
        terms(member_at(affinity, "preferredDuringSchedulingIgnoredDuringExecution"), "preference",
              &f.preferred_term_count);
    add_resources(&f, spec);
    add_tolerations(&f, member_at(spec, "tolerations"));
    add_containers(&f, spec);
    add_image_volumes(&f, member_at(spec, "volumes"));
    return f;
}

static const osfilter_taint *taints(json_t *list, size_t *count)
{
    *count = json_array_size(list);
    osfilter_taint *all = NEW_LIST(osfilter_taint, *count);
    for (size_t i = 0; i < *count; i++) {
        json_t *one = json_array_get(list, i);
        all[i] = (osfilter_taint){ string(member_at(one, "key")), string(member_at(one, "value")),
                                   string(member_at(one, "effect")) };
    }
    return all;
}

osfilter_node_fields node_fields_of(json_t *node)
{
    json_t *info = member_at(node, "status.nodeInfo");
    osfilter_node_fields f = {
        .size = sizeof f,
        .is_unschedulable = json_is_true(member_at(node, "spec.unschedulable")),
        .name = string(member_at(node, "metadata.name")),
        .operating_system = string(member_at(info, "operatingSystem")),
        .kubelet_version = string(member_at(info, "kubeletVersion")),
        .architecture = string(member_at(info, "architecture")),
        .kernel_version = string(member_at(info, "kernelVersion")),
    };
    f.labels = labels(member_at(node, "metadata.labels"), &f.label_count);
    f.taints = taints(member_at(node, "spec.taints"), &f.taint_count);
    return f;
}
