#include "lib/rule/assessments.h"

static const char *with(const char *said, const char *lead, const char *words)
{
    return words && words[0] ? formatted("%s%s%s%s", said, said[0] ? " " : "", lead, words) : said;
}

static const char *short_key(osfilter_text key)
{
    require(strlen(key.data) == key.len);
    return strcmp(key.data, OS) == 0      ? "os"
           : strcmp(key.data, ARCH) == 0  ? "arch"
           : strcmp(key.data, BUILD) == 0 ? "build"
                                          : key.data;
}

static const char *remedy_words(const osfilter_remedy *remedy)
{
    const char *said = remedy->lifts_pin ? "lift" : "";
    for (size_t i = 0; i < remedy->selector_count; i++) {
        const osfilter_label label = remedy->selector[i];
        said = with(said, formatted("%s=", short_key(label.key)),
                    label.value.len ? label.value.data : "?");
    }
    for (size_t i = 0; i < remedy->requirement_count; i++) {
        const osfilter_requirement *requirement = &remedy->requirements[i];
        const char *match = requirement->operator_name.data;
        said = with(said, short_key(requirement->key),
                    strcmp(match, "NotIn") == 0 ? "!=" : formatted(" %s", match));
        for (size_t j = 0; j < requirement->value_count; j++)
            said = formatted("%s%s%s", said, j ? "," : "", requirement->values[j].data);
    }
    return with(said, "", remedy->choices ? "(a choice)" : NULL);
}

static const char *with_if_other(const char *said, const char *name, const osfilter_remedy *remedy,
                                 const osfilter_remedy *before)
{
    const char *words = remedy_words(remedy);
    if (strcmp(words, remedy_words(before)) == 0)
        return said;
    return formatted("%s%s%s %s", said, said[0] ? "; " : "", name, words[0] ? words : "nothing");
}

const char *summary_of(const osfilter_assessment *a)
{
    const char *said = "";
    for (size_t i = 0; i < a->finding_count; i++) {
        const osfilter_finding *finding = a->findings[i];
        const char *words = finding->rule->name;
        for (size_t j = 0; j < finding->image_count; j++)
            words = formatted("%s%c%zu", words, j ? ',' : '@', finding->images[j]);
        said = with(said, "", finding->is_silenced ? formatted("[%s]", words) : words);
    }
    said = with(said, "-> ", remedy_words(a->remedy));
    said = with_if_other(with_if_other(said, "fix", a->fix, a->remedy), "pin", a->preventive_fix,
                         a->fix);
    return with(with(said, "alone=", a->left_alone), "", a->has_skip_label ? "skip" : NULL);
}

const char *messages_of(const osfilter_assessment *a)
{
    const char *lines = "";
    for (size_t i = 0; i < a->finding_count; i++)
        lines = formatted("%s%s\n", lines, a->findings[i]->message);
    return lines;
}

void assert_assessed(const struct assessment_row *row, const char *platforms)
{
    const osfilter_systems default_os = row->settings & GUESS ? OSFILTER_LINUX : 0;
    /* Without images, the reader passes over most of a pod. */
    osfilter_options options = (strstr(row->pod, "'image'") ? with_images : assuming)(default_os);
    options = in_cluster(with_runtime_classes(options), row->platforms ? row->platforms : platforms,
                         row->nodes);
    options.read_as = row->settings & TEMPLATE  ? OSFILTER_AS_DAEMON_SET_TEMPLATE
                      : row->settings & UNBOUND ? OSFILTER_AS_UNBOUND
                                                : 0;
    options.is_manifest = (row->settings & MANIFEST) != 0;
    options.trust_single_manifests = (row->settings & TRUST) != 0;
    if (row->namespace_selector)
        options.namespace_selector = (osfilter_text){ WITH_LEN(row->namespace_selector) };
    const osfilter_text ignored = { WITH_LEN(row->ignored ? row->ignored : "no-such-rule") };
    const osfilter_context context = {
        sizeof context, (row->settings & MARKED) != 0, .ignored_rules = &ignored, 1, row->running,
        row->failing
    };

    osfilter_pod *pod = pod_with(row->pod, &options);
    const osfilter_assessment *a = assessed(pod, &context);
    osfilter_pod_free(pod);
    assert_same(row->name, summary_of(a), row->said);
    if (row->message)
        assert_contains(row->name, messages_of(a), row->message);
    if (row->caution)
        assert_same(row->name, a->remedy->caution, row->caution[0] ? row->caution : NULL);
    if (row->fitting)
        assert_same(row->name, names_of(a->platforms, a->fitting), row->fitting);
}

/* The value at `key`, which is made from `json` if there is none. */
static json_t *member_or(json_t *object, const char *key, const char *json)
{
    if (!json_object_get(object, key))
        json_object_set(object, key, tree_of(json));
    return json_object_get(object, key);
}

static void add_requirement(json_t *spec, const osfilter_requirement *requirement)
{
    json_t *values = tree_of("[]");
    for (size_t i = 0; i < requirement->value_count; i++)
        json_array_append_new(values, json_string(requirement->values[i].data));
    json_t *affinity = member_or(member_or(spec, "affinity", "{}"), "nodeAffinity", "{}");
    json_t *terms = member_at(member_or(affinity, "requiredDuringSchedulingIgnoredDuringExecution",
                                        requoted("{'nodeSelectorTerms':[{}]}")),
                              "nodeSelectorTerms");
    for (size_t i = 0; i < json_array_size(terms); i++) {
        /* A term with empty lists matches no node, and must not start to. */
        json_t *term = json_array_get(terms, i);
        if (json_object_size(term) == 0 || strstr(dump_of(term), "key"))
            json_array_append_new(member_or(term, "matchExpressions", "[]"),
                                  json_pack("{s:s,s:s,s:O}", "key", requirement->key.data,
                                            "operator", requirement->operator_name.data, "values",
                                            values));
    }
}

json_t *with_remedy(json_t *pod, const osfilter_remedy *remedy)
{
    pod = tree_of(dump_of(pod));
    json_t *spec = member_at(pod, "spec");
    for (size_t i = 0; i < remedy->selector_count; i++) {
        json_t *selector = member_or(spec, "nodeSelector", "{}");
        require(!json_object_get(selector, remedy->selector[i].key.data));
        json_object_set_new(selector, remedy->selector[i].key.data,
                            json_string(remedy->selector[i].value.data));
    }
    for (size_t i = 0; i < remedy->requirement_count; i++)
        add_requirement(spec, &remedy->requirements[i]);
    return pod;
}
