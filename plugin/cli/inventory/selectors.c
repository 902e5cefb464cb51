/* The node labels that a pod names, read as a person would: is this what was meant? */
#include "cli/inventory/pod_parts.h"
#include "common/platform_names.h"

static const struct known_label {
    const char *key;
    const char *replacement;
    enum {
        HOLDS_OTHER,
        HOLDS_OS,
        HOLDS_ARCH,
        HOLDS_BUILD
    } holds;
} known_labels[] = {
    { OS_LABEL, NULL, HOLDS_OS },
    { ARCH_LABEL, NULL, HOLDS_ARCH },
    { BUILD_LABEL, NULL, HOLDS_BUILD },
    { BETA_OS_LABEL, OS_LABEL, HOLDS_OS },
    { BETA_ARCH_LABEL, ARCH_LABEL, HOLDS_ARCH },
    { BETA_INSTANCE_TYPE_LABEL, INSTANCE_TYPE_LABEL },
    { BETA_ZONE_LABEL, ZONE_LABEL },
    { BETA_REGION_LABEL, REGION_LABEL },
};

struct label_check {
    struct pod_parts *pod;
    const char *field;
    bool is_preference; /* which binds nothing */
    unsigned reported;  /* a bit for each known label */
    unsigned named;     /* a bit for each thing that those hold */
};

static bool is_placeholder(struct text value)
{
    return value.len > 0 && (memchr(value.data, '$', value.len) ||
                             memmem(value.data, value.len, "{{", strlen("{{")));
}

static bool is_architecture(struct text value)
{
    return (value.len > 0 && text_equal(value, architecture_meant(value))) ||
           text_is(value, "wasm32-wasi"); /* Krustlet's */
}

static void check_os(const struct label_check *r, struct text value)
{
    static const char *const systems[] = { "linux", "windows" };

    for (size_t i = 0; i < COUNT_OF(systems); i++)
        if (text_equal_any_case(value, text_of(systems[i])) && !text_is(value, systems[i]))
            remark(r->pod->inventory, NO_RULE,
                   "%s%s has \"%.*s\", but label values are case-sensitive: write %s", r->pod->path,
                   r->field, TEXT_ARGS(value), systems[i]);
}

static bool is_among(struct source *source, struct span values, struct text wanted)
{
    struct scanner s;
    struct span value;
    for (span_elements(&s, source, values); span_next_element(&s, &value);)
        if (text_equal(span_string(source, value), wanted))
            return true;
    return false;
}

/* `values` is the list that it stands in, if any. Charts often list x86_64 beside amd64. */
static void check_value(const struct label_check *r, const struct known_label *label,
                        struct span json, struct span values)
{
    if (!label || label->holds == HOLDS_OTHER)
        return;
    struct text value = span_string(r->pod->source, json);
    if (is_placeholder(value)) {
        r->pod->workload->has_placeholder |= !r->is_preference;
    } else if (label->holds == HOLDS_OS) {
        check_os(r, value);
    } else if (!(label->holds == HOLDS_ARCH ? is_architecture : is_windows_build)(value)) {
        struct text meant = (label->holds == HOLDS_ARCH ? architecture_meant : build_meant)(value);
        if (meant.data && is_among(r->pod->source, values, meant))
            return;
        struct text example = text_of(label->holds == HOLDS_ARCH ? "amd64" : "10.0.20348");
        remark(r->pod->inventory, &unknown_label_value,
               "%s%s has %s \"%.*s\", which no node has: write %s%.*s", r->pod->path, r->field,
               label->key, TEXT_ARGS(text_clip(value, 64)), meant.data ? "" : "a value such as ",
               TEXT_ARGS(meant.data ? meant : example));
    }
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
                   "%s%s has %.*s, but label keys are case-sensitive: write %s", r->pod->path,
                   r->field, TEXT_ARGS(key), label->replacement ? label->replacement : label->key);
            workload->has_ineffective_key = true;
        } else if (label->replacement && !(r->reported & 1U << i)) {
            remark(r->pod->inventory, &deprecated_label,
                   "%s%s selects on %s, which is deprecated: use %s", r->pod->path, r->field,
                   label->key, label->replacement);
            r->reported |= 1U << i;
        }
        r->named |= 1U << label->holds;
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
            check_value(r, label, value, values);
    }
}

static void check_affinity(struct label_check *r)
{
    struct source *source = r->pod->source;
    struct scanner s;
    struct span required, preferred, term;
    span_pick(source, r->pod->node_affinity,
              (struct pick[]){ { REQUIRED_AFFINITY, &required },
                               { "preferredDuringSchedulingIgnoredDuringExecution", &preferred },
                               { 0 } });
    span_elements(&s, source, span_member(source, required, "nodeSelectorTerms"));
    while (span_next_element(&s, &term))
        check_term(r, term);
    r->is_preference = true;
    for (span_elements(&s, source, preferred); span_next_element(&s, &term);)
        check_term(r, span_member(source, term, "preference"));
    r->is_preference = false;
}

/* The kubelet enforces a pod's own OS label, and no other. */
static void check_pod_label(struct label_check *r, struct text key, struct span value)
{
    if (text_equal_any_case(key, text_of(OS_LABEL))) {
        check_value(r, check_key(r, key), value, (struct span){ 0 });
        return;
    }
    for (const struct known_label *label = known_labels;
         label < known_labels + COUNT_OF(known_labels); label++)
        if (label->holds != HOLDS_OTHER && !(r->named & 1U << label->holds) &&
            text_is(key, label->key))
            remark(r->pod->inventory, NO_RULE,
                   "%smetadata.labels has %s, which selects nothing there: put it in "
                   "%sspec.nodeSelector",
                   r->pod->path, label->key, r->pod->path);
}

void check_selectors(struct pod_parts *pod)
{
    struct label_check r = { pod, "spec.nodeSelector" };
    struct scanner s;
    struct text key;
    struct span value, os = { 0 }, no_list = { 0 };
    for (span_members(&s, pod->source, pod->node_selector); span_next_member(&s, &key, &value);) {
        check_value(&r, check_key(&r, key), value, no_list);
        if (!text_is(key, OS_LABEL))
            continue;
        if (os.data && !text_equal(span_string(pod->source, os), span_string(pod->source, value)))
            note_overridden(pod, "nodeSelector[\"" OS_LABEL "\"]", os, value.data);
        os = value;
    }

    r.field = "spec.affinity.nodeAffinity";
    check_affinity(&r);

    r.field = "metadata.labels";
    for (span_members(&s, pod->source, pod->labels); span_next_member(&s, &key, &value);)
        check_pod_label(&r, key, value);
    pod->selects_build = r.named & 1U << HOLDS_BUILD;

    pod->workload->has_placeholder |=
        is_placeholder(span_member_string(pod->source, pod->os, "name"));
}
