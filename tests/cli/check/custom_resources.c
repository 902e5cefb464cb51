/* Pod templates are found by their shape, and what only resembles one is left out. */
#include "harness.h"

#define TEMPLATE "{" SPEC(FOR_WINDOWS) "}"

static const struct {
    const char *name;
    const char *input;
    const char *paths;
} shapes[] = {
    { "in a list", OBJECT("Ray", "", "spec: {groups: [{}, {template: " TEMPLATE "}]}"),
      "spec.groups[1].template" },
    { "under any key", OBJECT("Spark", "", "spec: {driver: " TEMPLATE ", executor: " TEMPLATE "}"),
      "spec.driver spec.executor" },
    { "outside the spec", OBJECT("Template", "", "objects: [" TEMPLATE "]"), "objects[0]" },
    { "sidecars of an operator's pod", OBJECT("Prometheus", "", SPEC("")), "" },
    { "settings for its containers",
      OBJECT("Search", "", "spec: {podTemplate: {spec: {containers: [{name: a}, {image: b}]}}}"),
      "" },
    { "a schema's default", OBJECT("CustomResourceDefinition", "", "spec: {default: " TEMPLATE "}"),
      "" },
    { "a policy's pattern", OBJECT("Policy", "", "spec: {validate: {pattern: " TEMPLATE "}}"), "" },
    { "a policy's patch", OBJECT("Policy", "", "spec: {patchStrategicMerge: {a: " TEMPLATE "}}"),
      "" },
    { "a test's assertion", OBJECT("Test", "", "spec: {assert: {resource: " TEMPLATE "}}"), "" },
    { "a whole Pod", OBJECT("Bundle", "", "spec: {a: {" SPEC("") ", kind: Pod}}"), "spec.a" },
    { "sidecars of a wrapped object",
      OBJECT("Bundle", "", "spec: {a: {" SPEC("") ", kind: Prometheus}}"), "" },
    { "a wildcard", OBJECT("Policy", "", "spec: {a: {spec: {containers: [{image: 'a/*'}]}}}"), "" },
    { "a copy in the status", OBJECT("App", "", "status: {last: " TEMPLATE "}"), "" },
    { "an old revision", OBJECT("ControllerRevision", "", "data: {spec: {template: " TEMPLATE "}}"),
      "" },
    { "containers of another sort", OBJECT("Ship", "", "spec: {a: {spec: {containers: {b: 1}}}}"),
      "" },
    { "other types under a pod's keys", OBJECT("Box", "", "spec: {a: {" SPEC("affinity: 3,") "}}"),
      "" },
};

START_TEST(a_template_is_known_by_its_shape)
{
    const struct run *run = CHECK_JSON(shapes[_i].input, "--allow-empty", "-");
    assert_same(shapes[_i].name, run->err, "");
    assert_same(shapes[_i].name, each_workload(run, "path"), shapes[_i].paths);
    assert_number(shapes[_i].name, skipped(run, "other_objects"), !shapes[_i].paths[0]);
}
END_TEST

START_TEST(each_has_its_own_line_and_the_way_to_it)
{
    const struct run *run = RUN("kind: Set\nmetadata: {name: s}\nspec:\n  template: " TEMPLATE "\n"
                                "  workers:\n  - " TEMPLATE "\n---\nkind: A\n---\nkind: A\n",
                                "check", "-");
    assert_contains("the first", run->out, "<stdin>:1: error: Set s: ");
    assert_contains("the second", run->out, "<stdin>:6: error: Set s at spec.workers[0]: ");
    assert_contains("the lines", run->out, "add to spec.workers[0].spec:\n");
    assert_contains("the rest", run->out, "Kinds passed over: 2 A.\n");
}
END_TEST

START_TEST(a_template_with_expressions_is_named_and_stops_nothing)
{
    const char *custom = OBJECT("Template", "", "objects: [{" SPEC("tolerations: '${{T}}',") "}]");
    const struct run *run = RUN(formatted(BLOCK_POD "%s", custom), "pin", "--default-os=linux");
    assert_number(run->err, run->status, 0);
    assert_contains("the place", run->err, ":10: objects[0].spec.tolerations: ");
    assert_contains("the outcome", run->err, "is not judged");
    assert_contains("the other pod", run->out, "kubernetes.io/os: windows");
    assert_contains("the template", run->out, custom);
}
END_TEST

#define CUSTOM(version, kind, spec) \
    "apiVersion: " version "\nkind: " kind "\nspec: {" spec "template: " TEMPLATE "}\n"

static const struct {
    const char *input;
    bool is_edited;
} kinds[] = {
    { CUSTOM("argoproj.io/v1alpha1", "Rollout", ""), true },
    { CUSTOM("apps.openshift.io/v1", "DeploymentConfig", ""), true },
    { CUSTOM("v1", "DeploymentConfig", ""), true },
    { CUSTOM("apps.kruise.io/v1alpha1", "CloneSet", ""), true },
    { CUSTOM("apps.kruise.io/v1beta1", "StatefulSet", ""), true },
    { CUSTOM("apps.kruise.io/v1alpha1", "DaemonSet", ""), true },
    { CUSTOM("apps.kruise.io/v1alpha1", "BroadcastJob", ""), true },
    { CUSTOM("apps.kruise.io/v1alpha1", "CloneSet", "updateStrategy: {type: InPlaceOnly}, "),
      false },
    { CUSTOM("argoproj.io/v1alpha1", "Rollout", "nodeSelector: {a: b}, "), false },
    { CUSTOM("argoproj.io.example/v1", "Rollout", ""), false },
    { CUSTOM("example.com/v1", "StatefulSet", ""), false },
    { CUSTOM("argoproj.io/v1alpha1", "Experiment", ""), false },
    { "apiVersion: argoproj.io/v1alpha1\nkind: Rollout\nspec: {a: " TEMPLATE "}\n", false },
};

START_TEST(only_known_kinds_are_edited)
{
    const char *input = kinds[_i].input;
    const struct run *run = CHECK_JSON(NULL, "--fix", write_file("a.yaml", input));
    const char *fixed = lasting(read_file("a.yaml", NULL));
    assert_number(input, run->status, !kinds[_i].is_edited);
    assert_number(input, strcmp(fixed, input) != 0, kinds[_i].is_edited);
    assert_same("pin", RUN(input, "pin")->out, fixed);
}
END_TEST

START_TEST(a_custom_resource_holds_up_no_other_fix)
{
    const char *custom = CONTROLLER("Rollout", "", FOR_WINDOWS);
    const struct run *run =
        CHECK_JSON(NULL, "--fix", write_file("a.yaml", formatted(BLOCK_POD "%s", custom)));
    assert_same("verdicts", verdicts_of(run), "windows:; windows: error os-not-scheduled");
    assert_contains("the file", lasting(read_file("a.yaml", NULL)), custom);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, a_template_is_known_by_its_shape, shapes);
    tcase_add_test(tests, each_has_its_own_line_and_the_way_to_it);
    tcase_add_test(tests, a_template_with_expressions_is_named_and_stops_nothing);
    ADD_ROWS(tests, only_known_kinds_are_edited, kinds);
    tcase_add_test(tests, a_custom_resource_holds_up_no_other_fix);
}
