/* The node labels that a pod names, read as a person would: is this what was meant? */
#include "cli/check/pod_parts.h"

static const struct known_label {
    const char *key;
    const char *replacement;
    bool holds_os;
    bool holds_platform;
} known_labels[] = {
    { OS_LABEL, NULL, true, true },
    { "kubernetes.io/arch", NULL, false, true },
    { "node.kubernetes.io/windows-build", NULL, false, true },
    { "beta.kubernetes.io/os", OS_LABEL, true, true },
    { "beta.kubernetes.io/arch", "kubernetes.io/arch", false, true },
    { "beta.kubernetes.io/instance-type", "node.kubernetes.io/instance-type" },
    { "failure-domain.beta.kubernetes.io/zone", "topology.kubernetes.io/zone" },
    { "failure-domain.beta.kubernetes.io/region", "topology.kubernetes.io/region" },
};

struct label_check {
    const struct pod_parts *pod;
    const char *field;
    unsigned reported; /* a bit for each known label */
};

static bool is_placeholder(struct text value)
{
    return value.len > 0 && (memchr(value.data, '$', value.len) ||
                             memmem(value.data, value.len, "{{", strlen("{{")));
}

static void check_value(const struct label_check *r, const struct known_label *label,
                        struct span json)
{
    static const char *const systems[] = { "linux", "windows" };

    if (!label || !label->holds_platform)
        return;
    struct workload *workload = r->pod->workload;
    struct text value = span_string(r->pod->source, json);
    workload->has_placeholder |= is_placeholder(value);
    for (size_t i = 0; label->holds_os && i < COUNT_OF(systems); i++)
        if (text_equal_any_case(value, text_of(systems[i])) && !text_is(value, systems[i]))
            remark(r->pod->inventory, NO_RULE,
                   "%s%s has \"%.*s\", but label values are case-sensitive: write %s",
                   workload->pod_path, r->field, TEXT_ARGS(value), systems[i]);
}

/* Returns the label that was meant, if it is a known one. */
static const struct known_label *check_key(struct label_check *r, struct text key)
{
    struct workload *workload = r->pod->workload;
    for (size_t i = 0; i < COUNT_OF(known_labels); i++) {
        const struct known_label *label = &known_labels[i];
        if (!text_equal_any_case(key, text_of(label->key)))
            continue;
        if (!text_is(key, label->key)) {
            remark(r->pod->inventory, NO_RULE,
                   "%s%s has %.*s, but label keys are case-sensitive: write %s", workload->pod_path,
                   r->field, TEXT_ARGS(key), label->replacement ? label->replacement : label->key);
            workload->has_ineffective_key = true;
        } else if (label->replacement && !(r->reported & 1U << i)) {
            remark(r->pod->inventory, RULE_DEPRECATED_LABEL,
                   "%s%s selects on %s, which is deprecated: use %s", workload->pod_path, r->field,
                   label->key, label->replacement);
            r->reported |= 1U << i;
        }
        return label;
    }
    return NULL;
}

static void check_term(struct label_check *r, struct span term)
{
    struct source *source = r->pod->source;
    struct scanner expressions, s;
    struct span expression, key, values, value;
    span_elements(&expressions, source, span_member(source, term, "matchExpressions"));
    while (span_next_element(&expressions, &expression)) {
        span_pick(source, expression,
                  (struct pick[]){ { "key", &key }, { "values", &values }, { 0 } });
        const struct known_label *label = check_key(r, span_string(source, key));
        for (span_elements(&s, source, values); span_next_element(&s, &value);)
            check_value(r, label, value);
    }
}

static void check_affinity(struct label_check *r)
{
    struct source *source = r->pod->source;
    struct scanner s;
    struct span required, preferred, term;
    span_pick(source, r->pod->node_affinity,
              (struct pick[]){ { "requiredDuringSchedulingIgnoredDuringExecution", &required },
                               { "preferredDuringSchedulingIgnoredDuringExecution", &preferred },
                               { 0 } });
    span_elements(&s, source, span_member(source, required, "nodeSelectorTerms"));
    while (span_next_element(&s, &term))
        check_term(r, term);
    for (span_elements(&s, source, preferred); span_next_element(&s, &term);)
        check_term(r, span_member(source, term, "preference"));
}

void check_selectors(const struct pod_parts *pod)
{
    struct label_check r = { pod, "spec.nodeSelector" };
    struct scanner s;
    struct text key;
    struct span value;
    for (span_members(&s, pod->source, pod->node_selector); span_next_member(&s, &key, &value);)
        check_value(&r, check_key(&r, key), value);

    r.field = "spec.affinity.nodeAffinity";
    check_affinity(&r);

    r.field = "metadata.labels";
    for (span_members(&s, pod->source, pod->labels); span_next_member(&s, &key, &value);)
        if (text_equal_any_case(key, text_of(OS_LABEL)))
            check_value(&r, check_key(&r, key), value);

    pod->workload->has_placeholder |=
        is_placeholder(span_member_string(pod->source, pod->os, "name"));
}
