#include "lib/json/pod_spans.h"

static void set_aside(struct scanner *s, struct span *place)
{
    if (place)
        *place = scan_span(s);
    else
        scan_skip(s);
}

void pod_metadata_read(struct pod_metadata *metadata, struct scanner *s)
{
    struct text key;
    *metadata = (struct pod_metadata){ .is_present = scan_peek(s) == '{' };
    for (scan_object(s); scan_member(s, &key);)
        set_aside(s, text_is(key, "name")              ? &metadata->name
                     : text_is(key, "generateName")    ? &metadata->generate_name
                     : text_is(key, "namespace")       ? &metadata->namespace
                     : text_is(key, "labels")          ? &metadata->labels
                     : text_is(key, "annotations")     ? &metadata->annotations
                     : text_is(key, "ownerReferences") ? &metadata->owner_references
                     : text_is(key, "managedFields")   ? &metadata->managed_fields
                                                       : NULL);
}

static void read_spec(struct pod_spec *spec, struct scanner *s)
{
    struct text key;
    *spec = (struct pod_spec){ .is_present = scan_peek(s) == '{' };
    for (scan_object(s); scan_member(s, &key);)
        set_aside(s, text_is(key, "os")                   ? &spec->os
                     : text_is(key, "securityContext")    ? &spec->security_context
                     : text_is(key, "resources")          ? &spec->resources
                     : text_is(key, "nodeSelector")       ? &spec->node_selector
                     : text_is(key, "affinity")           ? &spec->affinity
                     : text_is(key, "nodeName")           ? &spec->node_name
                     : text_is(key, "runtimeClassName")   ? &spec->runtime_class_name
                     : text_is(key, "tolerations")        ? &spec->tolerations
                     : text_is(key, "containers")         ? &spec->containers
                     : text_is(key, "initContainers")     ? &spec->init_containers
                     : text_is(key, "volumes")            ? &spec->volumes
                     : text_is(key, "imagePullSecrets")   ? &spec->image_pull_secrets
                     : text_is(key, "serviceAccountName") ? &spec->service_account_name
                     : text_is(key, "schedulingGates")    ? &spec->scheduling_gates
                     : text_is(key, "template")           ? &spec->template
                     : text_is(key, "jobTemplate")        ? &spec->template
                                                          : NULL);
}

/* Only a Node's status has this. */
static struct span find_node_info(struct scanner *s)
{
    struct span node_info = { 0 };
    struct text key;
    if (scan_peek(s) != '{') {
        scan_skip(s);
        return node_info;
    }
    for (scan_object(s); scan_member(s, &key);)
        set_aside(s, text_is(key, "nodeInfo") ? &node_info : NULL);
    return node_info;
}

static void refuse_sign(struct source *source, struct span sign, const char *found)
{
    if (sign.data)
        source_fail(source, sign.data, OSFILTER_ERROR_KIND, "expected a Pod, found %s", found);
}

void pod_spans_read(struct pod_spans *spans, struct scanner *s)
{
    struct span kind = { 0 }, items = { 0 }, template = { 0 }, containers = { 0 };
    struct span node_info = { 0 };
    struct text key;
    *spans = (struct pod_spans){ 0 };
    if (scan_peek(s) != '{')
        scan_refuse(s, "a Pod");
    for (scan_object(s); scan_member(s, &key);) {
        if (text_is(key, "metadata"))
            pod_metadata_read(&spans->metadata, s);
        else if (text_is(key, "spec"))
            read_spec(&spans->spec, s);
        else if (text_is(key, "status"))
            node_info = find_node_info(s);
        else
            set_aside(s, text_is(key, "kind")         ? &kind
                         : text_is(key, "items")      ? &items
                         : text_is(key, "template")   ? &template
                         : text_is(key, "containers") ? &containers
                                                      : NULL);
    }

    /* Anything else has none of a pod's fields, and so would fit everywhere. */
    if (kind.data && !text_is(span_string(s->source, kind), "Pod"))
        source_fail_kind(s->source, kind, "a Pod");
    refuse_sign(s->source, spans->spec.template, "a workload: give its pod template");
    if (!kind.data) {
        refuse_sign(s->source, template, "a PodTemplate: give its template");
        refuse_sign(s->source, containers, "a pod's spec: give the whole pod");
        refuse_sign(s->source, items, "a list");
        refuse_sign(s->source, node_info, "a node");
    }
}

void pod_spans_read_at(struct pod_spans *spans, struct source *source, struct span pod)
{
    struct scanner s;
    scan_start_at(&s, source, pod);
    pod_spans_read(spans, &s);
}
