/* A field that is read here must be in cli/input/trimmed_pod.c too. */
#include "lib/json/pod_reader.h"

#include "lib/nodeset/survey.h"

struct pod_reader {
    struct pod_builder *b;
    struct source *source;
};

static void read_each(struct pod_reader r, struct span list,
                      void (*read)(struct pod_reader, struct span))
{
    struct scanner s;
    struct span element;
    for (span_elements(&s, r.source, list); span_next_element(&s, &element);)
        read(r, element);
}

/* ---- What the kubelet looks at --------------------------------------------------------------- */

static void read_labels(struct pod_reader r, struct span labels)
{
    struct span os, skip;
    span_pick(r.source, labels, (struct pick[]){ { OS_LABEL, &os }, { SKIP_LABEL, &skip }, { 0 } });
    r.b->pod->os_label = symbol_of(span_string(r.source, os));
    r.b->pod->has_skip_label |= skip.data != NULL;
}

static void read_quantities(struct pod_reader r, struct span quantities)
{
    struct scanner s;
    struct text name;
    struct span quantity;
    for (span_members(&s, r.source, quantities); span_next_member(&s, &name, &quantity);)
        pod_builder_add_resource(r.b, name);
}

static void read_resources(struct pod_reader r, struct span resources)
{
    struct span requests, limits;
    span_pick(r.source, resources,
              (struct pick[]){ { "requests", &requests }, { "limits", &limits }, { 0 } });
    read_quantities(r, requests);
    read_quantities(r, limits);
}

/* ---- Clues ----------------------------------------------------------------------------------- */

static void read_clue(struct pod_reader r, struct span string)
{
    pod_builder_add_clue(r.b, span_string(r.source, string));
}

static void read_owner(struct pod_reader r, struct span owner)
{
    pod_builder_add_owner(r.b, span_member_string(r.source, owner, "kind"));
}

struct toleration toleration_read(struct source *source, struct span toleration, bool is_whole)
{
    struct span key, operator_name, value, effect;
    span_pick(source, toleration,
              (struct pick[]){ { "key", &key },
                               { "operator", &operator_name },
                               { "value", &value },
                               { "effect", &effect },
                               { 0 } });
    struct toleration read = { .key = span_string(source, key) };
    read.value = span_string(source, value);
    if (is_whole) {
        read.operator_name = span_string(source, operator_name);
        read.effect = span_string(source, effect);
    }
    return read;
}

static void read_toleration(struct pod_reader r, struct span toleration)
{
    pod_builder_add_toleration(r.b, toleration_read(r.source, toleration, r.b->demands.are_wanted));
}

static void read_windows_options(struct pod_reader r, struct span options)
{
    if (options.data)
        pod_builder_add_windows_options(
            r.b, span_is_true(r.source, span_member(r.source, options, "hostProcess")));
}

static void read_container(struct pod_reader r, struct span container)
{
    struct span name, image, policy, command, context;
    span_pick(r.source, container,
              (struct pick[]){ { "name", &name },
                               { "image", &image },
                               { "imagePullPolicy", &policy },
                               { "command", &command },
                               { "securityContext", &context },
                               { 0 } });
    if (!r.b->options->images)
        name = policy = (struct span){ 0 };
    struct text name_text = span_string(r.source, name), image_text = span_string(r.source, image);
    pod_builder_add_container(r.b, name_text, image_text, span_string(r.source, policy));
    read_each(r, command, read_clue);
    read_windows_options(r, span_member(r.source, context, "windowsOptions"));
}

static void read_volume(struct pod_reader r, struct span volume)
{
    struct span name, image, reference, policy;
    span_pick(r.source, volume, (struct pick[]){ { "name", &name }, { "image", &image }, { 0 } });
    if (!image.data)
        return;
    span_pick(r.source, image,
              (struct pick[]){ { "reference", &reference }, { "pullPolicy", &policy }, { 0 } });
    struct text name_text = span_string(r.source, name);
    struct text reference_text = span_string(r.source, reference);
    pod_builder_add_image_volume(r.b, name_text, reference_text, span_string(r.source, policy));
}

static void read_preferred_expression(struct pod_reader r, struct span expression)
{
    read_clue(r, span_member(r.source, expression, "key"));
    read_each(r, span_member(r.source, expression, "values"), read_clue);
}

static void read_preferred_term(struct pod_reader r, struct span term)
{
    struct span preference = span_member(r.source, term, "preference");
    read_each(r, span_member(r.source, preference, "matchExpressions"), read_preferred_expression);
    read_each(r, span_member(r.source, preference, "matchFields"), read_preferred_expression);
}

/* Every pod has tolerations, and few have the one that matters, so a search comes before a scan. */
static void read_tolerations(struct pod_reader r, struct span tolerations)
{
    if (pod_builder_wants_hints(r.b) || r.b->demands.are_wanted ||
        span_may_hold(tolerations, "virtual-kubelet"))
        read_each(r, tolerations, read_toleration);
}

static void read_clues(struct pod_reader r, const struct pod_spans *spans)
{
    read_each(r, spans->spec.containers, read_container);
    read_each(r, spans->spec.init_containers, read_container);
    if (r.b->options->images && span_may_hold(spans->spec.volumes, "image"))
        read_each(r, spans->spec.volumes, read_volume);
}

static void read_placement(struct pod_reader r, const struct pod_spans *spans)
{
    const struct span owners = spans->metadata.owner_references;
    if (span_may_hold(owners, "Node") || span_may_hold(owners, "DaemonSet"))
        read_each(r, owners, read_owner);
    pod_builder_set_node_name(r.b, span_string(r.source, spans->spec.node_name));
    pod_builder_set_runtime_class(r.b, span_string(r.source, spans->spec.runtime_class_name));
    read_tolerations(r, spans->spec.tolerations);
}

/* ---- The selector and required affinity ------------------------------------------------------ */

static void read_selector(struct pod_reader r, struct span selector)
{
    struct scanner s;
    struct text key;
    for (span_members(&s, r.source, selector); scan_member(&s, &key);)
        pod_builder_add_selector(r.b, key, scan_string(&s));
}

static void read_requirement(struct pod_reader r, struct span expression,
                             void (*start)(struct pod_builder *, struct text, struct text))
{
    struct span key, operator_name, values, value;
    span_pick(r.source, expression,
              (struct pick[]){
                  { "key", &key }, { "operator", &operator_name }, { "values", &values }, { 0 } });
    struct text key_text = span_string(r.source, key);
    start(r.b, key_text, span_string(r.source, operator_name));

    /* No verdict rests on another label's values, so a wrong type there is not ours to refuse. */
    bool is_judged = r.b->requirement.label != LABEL_OTHER;
    struct scanner s;
    if (is_judged || (values.data && values.data[0] == '['))
        for (span_elements(&s, r.source, values); span_next_element(&s, &value);)
            if (is_judged || value.data[0] == '"')
                pod_builder_add_value(r.b, span_string(r.source, value));
    pod_builder_end_requirement(r.b);
}

static void read_expression(struct pod_reader r, struct span expression)
{
    read_requirement(r, expression, pod_builder_start_requirement);
}

static void read_field(struct pod_reader r, struct span field)
{
    read_requirement(r, field, pod_builder_start_field);
}

static void read_term(struct pod_reader r, struct span term)
{
    struct span expressions, fields;
    span_pick(
        r.source, term,
        (struct pick[]){ { "matchExpressions", &expressions }, { "matchFields", &fields }, { 0 } });
    pod_builder_start_term(r.b);
    read_each(r, expressions, read_expression);
    read_each(r, fields, read_field);
    pod_builder_end_term(r.b);
}

static void read_affinity(struct pod_reader r, struct span affinity, struct span annotations)
{
    struct span required, preferred;
    span_pick(r.source, span_member(r.source, affinity, "nodeAffinity"),
              (struct pick[]){ { REQUIRED_AFFINITY, &required },
                               { "preferredDuringSchedulingIgnoredDuringExecution", &preferred },
                               { 0 } });
    if (pod_builder_wants_clues(r.b))
        read_each(r, preferred, read_preferred_term);
    if (!required.data)
        return;
    pod_builder_start_affinity(r.b,
                               span_may_hold(annotations, "excluded")
                                   ? span_member_string(r.source, annotations, EXCLUDED_ANNOTATION)
                                   : (struct text){ 0 });
    read_each(r, span_member(r.source, required, "nodeSelectorTerms"), read_term);
}

void pod_read(struct pod_builder *b, struct source *source, const struct pod_spans *spans)
{
    const struct pod_reader r = { b, source };
    const struct pod_spec *spec = &spans->spec;
    struct span annotations = spans->metadata.annotations, sysctls, windows_options;
    read_labels(r, spans->metadata.labels);
    b->pod->is_mirror = span_may_hold(annotations, "mirror") &&
                        span_member(source, annotations, MIRROR_ANNOTATION).data;
    if (spec->os.data)
        pod_builder_set_os(b, span_member_string(source, spec->os, "name"));
    span_pick(
        source, spec->security_context,
        (struct pick[]){ { "sysctls", &sysctls }, { "windowsOptions", &windows_options }, { 0 } });
    b->pod->has_sysctls = sysctls.data && span_has_elements(source, sysctls);
    if (spec->resources.data)
        read_resources(r, spec->resources);

    read_placement(r, spans);
    if (pod_builder_wants_clues(b)) {
        read_windows_options(r, windows_options);
        read_clues(r, spans);
    }
    if (b->demands.are_wanted && span_may_hold(annotations, "added-os"))
        b->added_os = span_member_string(source, annotations, ADDED_OS_ANNOTATION);
    if (span_may_hold(spec->node_selector, "arch") && span_may_hold(annotations, "added-arch"))
        b->added_arch = span_member_string(source, annotations, ADDED_ARCH_ANNOTATION);
    if (spec->node_selector.data)
        read_selector(r, spec->node_selector);
    if (spec->affinity.data)
        read_affinity(r, spec->affinity, annotations);
    if (!pod_builder_finish_among_nodes(b))
        source_fail_memory(source);
}
