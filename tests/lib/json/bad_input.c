/* Bad input gets a status, a place and a cause, and never a verdict. */
#include "lib/fixtures.h"

enum {
    SYNTAX = OSFILTER_ERROR_SYNTAX,
    FIELD = OSFILTER_ERROR_FIELD,
    KIND = OSFILTER_ERROR_KIND,
};

/* A ^ in `json` marks the offset of the fault. */
struct fault {
    const char *name;
    const char *json;
    osfilter_status status;
    const char *path;
    const char *cause;
};

static const struct fault syntax_faults[] = {
    { "nothing", " ^", SYNTAX, "", "found the end of the input" },
    { "YAML", "^kind: Pod", SYNTAX, "", "found 'k'" },
    { "a byte-order mark", "^\xEF\xBB\xBF{}", SYNTAX, "", "found a byte-order mark" },
    { "UTF-16", "^\xFF\xFE{", SYNTAX, "", "found a byte-order mark" },
    { "in either order", "^\xFE\xFF{", SYNTAX, "", "found a byte-order mark" },
    { "a second value", "{} ^{}", SYNTAX, "", "expected the end of the input" },
    { "a trailing comma", "{'a':1,^}", SYNTAX, "", "expected a key in double quotes" },
    { "a trailing comma in a skipped list", "{'a':[1,^]}", SYNTAX, "a[1]", "expected a value" },
    { "a bare key in a skipped object", "{'a':{^b:1}}", SYNTAX, "a", "a key in double quotes" },
    { "no colon", "{'a' ^1}", SYNTAX, "a", "expected ':'" },
    { "no comma", "{'a':1 ^'b':2}", SYNTAX, "a", "expected ',' or '}'" },
    { "the wrong bracket", "{'a':[{},[1^}]}", SYNTAX, "a[1][0]", "expected ',' or ']'" },
    { "a leading zero", "{'a':0^1}", SYNTAX, "a", "found '1'" },
    { "Python's True", "{'a':^True}", SYNTAX, "a", "expected a value" },
    { "a control character", "{'a':^\x1B}", SYNTAX, "a", "found byte 0x1B" },
    { "a cut string", "{'a':{'b':'c^", SYNTAX, "a.b", "ends inside a string" },
    { "a line break in a string", "{'a':'b^\nc'}", SYNTAX, "a", "line break" },
    { "a Windows path", "{'a':'C:^\\windows'}", SYNTAX, "a", "invalid escape" },
    { "half a surrogate pair", "{'a':'^\\ud83d!'}", SYNTAX, "a", "invalid escape" },
    { "Latin-1 in a key", "{'a':{'caf^\xE9':1}}", SYNTAX, "a", "invalid UTF-8" },
    { "odd keys are quoted", "{'a.b':{'':{'\\n\\'':^x}}}", SYNTAX, "[\"a.b\"][\"\"][\"\\n\\\"\"]",
      "'x'" },
};

#define TERMS_PATH \
    "spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms"

static const struct fault pod_faults[] = {
    { "null", "^null", FIELD, "", "expected a Pod, found null" },
    { "an array", "^[{}]", FIELD, "", "expected a Pod, found a list" },
    { "a Deployment", "{'kind':^'Deployment','spec':{}}", KIND, "kind",
      "expected a Pod, found \"Deployment\"" },
    { "a workload with no kind", POD("'template':^{}"), KIND, "spec.template", "a workload" },
    { "a workload that claims to be a pod", "{'kind':'Pod','spec':{'template':^{}}}", KIND,
      "spec.template", "a workload" },
    { "a CronJob with no kind", POD("'jobTemplate':^{}"), KIND, "spec.jobTemplate", "a workload" },
    { "a PodTemplate with no kind", "{'template':^{}}", KIND, "template", "a PodTemplate" },
    { "a bare spec", "{'containers':^[]}", KIND, "containers", "a pod's spec" },
    { "a list with no kind", "{'items':^[]}", KIND, "items", "found a list" },
    { "a node with no kind", "{'status':{'nodeInfo':^{}}}", KIND, "status.nodeInfo",
      "found a node" },
    { "a number for a kind", "{'kind':^1}", FIELD, "kind", "expected a string, found 1" },
    { "a list for a spec", "{'spec':^[]}", FIELD, "spec", "expected an object, found a list" },
    { "a string for spec.os", POD("'os':^'linux'"), FIELD, "spec.os",
      "expected an object, found \"linux\"" },
    { "a boolean OS label", POD_WITH("'labels':{'" OS "':^true}", ""), FIELD,
      "metadata.labels[\"" OS "\"]", "expected a string, found true" },
    { "a number in a selector", POD("'nodeSelector':{'" BUILD "':^10.0}"), FIELD,
      "spec.nodeSelector[\"" BUILD "\"]", "found 10.0" },
    { "a map of sysctls", POD("'securityContext':{'sysctls':^{'a':'1'}}"), FIELD,
      "spec.securityContext.sysctls", "expected a list, found an object" },
    { "a list of limits", POD("'resources':{'requests':{'cpu':1},'limits':^[]}"), FIELD,
      "spec.resources.limits", "expected an object" },
    { "a term that is no object", POD(TERMS("{},^3")), FIELD, TERMS_PATH "[1]",
      "expected an object" },
    { "a number among values", POD(AFFINITY(OS, "In", "'a',^1")), FIELD,
      TERMS_PATH "[0].matchExpressions[0].values[1]", "expected a string" },
    { "a quoted hostProcess", POD("'securityContext':{'windowsOptions':{'hostProcess':^'true'}}"),
      FIELD, "spec.securityContext.windowsOptions.hostProcess", "expected true or false" },
    { "a long value is cut between characters",
      POD("'os':^'éééééééééééééééééééééééééééééééééééééééé'"), FIELD, "spec.os", "éé..." },
};

static const struct fault node_faults[] = {
    { "a string", "^'node-1'", FIELD, "", "expected a Node" },
    { "a Pod", "{'kind':^'Pod'}", KIND, "kind", "expected a Node, found \"Pod\"" },
    { "a pod with no kind", POD("'containers':^[]"), KIND, "spec.containers", "found a pod" },
    { "the API server's refusal", "{'kind':^'Status','code':403}", KIND, "kind", "\"Status\"" },
    { "a number for a name", "{'metadata':{'name':^7}}", FIELD, "metadata.name",
      "expected a string, found 7" },
    { "a list of labels", "{'metadata':{'labels':^[]}}", FIELD, "metadata.labels",
      "expected an object" },
    { "a number for a label", NODE("n", "'" ARCH "':^386", ""), FIELD,
      "metadata.labels[\"" ARCH "\"]", "found 386" },
    { "a number for a version", NODE("n", "", "'kubeletVersion':^1.34"), FIELD,
      "status.nodeInfo.kubeletVersion", "found 1.34" },
};

static const struct fault list_faults[] = {
    { "null", "^null", FIELD, "", "found null" },
    { "a list of pods", "{'items':[],'kind':^'PodList'}", KIND, "kind", "\"PodList\"" },
    { "a pod in a List", "{'kind':'List','items':[{},{'kind':^'Pod'}]}", KIND, "items[1].kind",
      "\"Pod\"" },
    { "a list in a list", "[{'items':^[]}]", KIND, "[0].items", "found a list" },
    { "a null node", "[{},^null]", FIELD, "[1]", "expected a Node, found null" },
    { "items that are no list", "{'items':^{}}", FIELD, "items", "expected a list" },
    { "a fault after good nodes", "{'items':[{},{},{'metadata':{'name':^[]}}]}", FIELD,
      "items[2].metadata.name", "expected a string" },
};

struct input {
    const char *json;
    size_t offset;
};

static struct input unmark(const struct fault *fault)
{
    char *json = requoted("%s", fault->json);
    char *mark = strchr(json, '^');
    memmove(mark, mark + 1, strlen(mark));
    return (struct input){ json, (size_t)(mark - json) };
}

static void assert_fault(const struct fault *fault, osfilter_status status,
                         const osfilter_error *error)
{
    struct input input = unmark(fault);
    assert_number(fault->name, status, fault->status);
    require_sound_error(status, error, strlen(input.json));
    assert_contains(fault->name, error->message, fault->cause);
    assert_same(fault->name, error->path, fault->path);
    assert_number(fault->name, error->offset, input.offset);
}

static void assert_check_fails(const struct fault *fault, const char *pod, const char *node,
                               const char *side)
{
    const osfilter_options options = assuming(OSFILTER_LINUX);
    osfilter_error error;
    osfilter_verdict verdict = OSFILTER_FITS;
    assert_fault(fault, osfilter_check(WITH_LEN(pod), WITH_LEN(node), &options, &verdict, &error),
                 &error);
    assert_number(fault->name, verdict, 0);
    assert_number(error.message, strncmp(error.message, WITH_LEN(side)), 0);
    assert_number(fault->name,
                  osfilter_check(WITH_LEN(pod), WITH_LEN(node), &options, &verdict, NULL),
                  fault->status);
}

static void assert_is_no_pod(const struct fault *fault)
{
    const osfilter_options options = assuming(OSFILTER_LINUX);
    const char *json = unmark(fault).json;
    osfilter_error error;
    osfilter_pod *pod = (void *)&error;
    assert_fault(fault, osfilter_pod_parse(WITH_LEN(json), &options, &pod, &error), &error);
    ck_assert_ptr_null(pod);
    assert_check_fails(fault, json, "{}", "pod: ");
}

static void assert_is_no_list(const struct fault *fault)
{
    const char *json = unmark(fault).json;
    osfilter_error error;
    osfilter_nodes *nodes = (void *)&error;
    assert_fault(fault, osfilter_nodes_parse(WITH_LEN(json), &nodes, &error), &error);
    ck_assert_ptr_null(nodes);

    nodes = nodes_of(LINUX("n"));
    assert_fault(fault, osfilter_nodes_add(nodes, WITH_LEN(json), &error), &error);
    assert_number(fault->name, osfilter_nodes_count(nodes), 1);
    osfilter_nodes_free(nodes);
}

static void assert_is_no_node(const struct fault *fault)
{
    const char *json = unmark(fault).json;
    osfilter_error error;
    osfilter_nodes *nodes = nodes_of(LINUX("n"));
    assert_fault(fault, osfilter_nodes_put(nodes, WITH_LEN(json), &error), &error);
    assert_same(fault->name, osfilter_nodes_os(nodes, 0, NULL), "linux");
    osfilter_nodes_free(nodes);
    assert_check_fails(fault, "{}", json, "node: ");
    assert_is_no_list(fault);
}

START_TEST(refuses_what_is_not_json)
{
    assert_is_no_pod(&syntax_faults[_i]);
    assert_is_no_node(&syntax_faults[_i]);
}
END_TEST

START_TEST(refuses_a_bad_pod)
{
    assert_is_no_pod(&pod_faults[_i]);
}
END_TEST

START_TEST(refuses_a_bad_node)
{
    assert_is_no_node(&node_faults[_i]);
}
END_TEST

START_TEST(refuses_a_bad_list)
{
    assert_is_no_list(&list_faults[_i]);
}
END_TEST

START_TEST(a_long_path_keeps_its_end)
{
    const char *json = formatted("%s{'last':^x", repeated("{'outer':", 100));
    const char *path = formatted("...%slast", repeated("outer.", 21));
    assert_is_no_pod(&(struct fault){ "deep", json, SYNTAX, path, "'x'" });

    json = formatted("{'a%s':^x}", repeated("é", 200));
    path = formatted("[\"a%s...\"]", repeated("é", 49));
    assert_is_no_pod(&(struct fault){ "wide", json, SYNTAX, path, "'x'" });
}
END_TEST

START_TEST(input_that_is_cut_anywhere_is_refused)
{
    json_t *request = tree_of(recorded("filter-nodes"));
    const char *pod = dump_of(member_at(request, "Pod"));
    const char *list = dump_of(member_at(request, "Nodes"));
    osfilter_error error;
    osfilter_pod *no_pod;
    osfilter_nodes *no_nodes;
    for (size_t len = strlen(pod); len-- > 0;) {
        assert_number(pod + len, osfilter_pod_parse(pod, len, NULL, &no_pod, &error), SYNTAX);
        require_sound_error(SYNTAX, &error, len);
    }
    for (size_t len = strlen(list); len-- > 0; len -= len > 1000 ? 6 : 0)
        assert_number(list + len, osfilter_nodes_parse(list, len, &no_nodes, NULL), SYNTAX);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, refuses_what_is_not_json, syntax_faults);
    ADD_ROWS(tests, refuses_a_bad_pod, pod_faults);
    ADD_ROWS(tests, refuses_a_bad_node, node_faults);
    ADD_ROWS(tests, refuses_a_bad_list, list_faults);
    tcase_add_test(tests, a_long_path_keeps_its_end);
    tcase_add_test(tests, input_that_is_cut_anywhere_is_refused);
}
