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

START_TEST(a_wrong_type_in_a_template_is_named)
{
    const struct run *run = RUN(OBJECT("Set", "", "spec: {a: {" SPEC(ON("1")) "}}"), "check", "-");
    assert_number(run->err, run->status, 2);
    assert_contains("the place", run->err, ":4: spec.a.spec.nodeSelector[");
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
    tcase_add_test(tests, a_wrong_type_in_a_template_is_named);
    tcase_add_test(tests, a_custom_resource_holds_up_no_other_fix);
}
