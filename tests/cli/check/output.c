#include "harness.h"

#define WEB "kind: Service\n" CONTROLLER("Deployment", "name: web, namespace: shop", FOR_WINDOWS)
#define CAUSE                                                                                    \
    "linux/amd64 and linux/arm64 nodes refuse it for spec.template.spec.os.name, and it can be " \
    "scheduled there"
#define REMEDY "; add 'kubernetes.io/os: windows' to spec.template.spec.nodeSelector"

START_TEST(text_gives_the_place_the_cause_and_the_lines)
{
    assert_same("the report", RUN(NULL, "check", write_file("web.yaml", WEB))->out,
                "1 workload checked: 1 error, 0 warnings.\n\n"
                "web.yaml:3: error: Deployment shop/web: " CAUSE " [os-not-scheduled]\n"
                "  add to spec.template.spec:\n"
                "    nodeSelector:\n"
                "      kubernetes.io/os: windows\n"
                "\n"
                "Passed over: 1 other object.\n"
                "Kinds passed over: 1 Service.\n");
}
END_TEST

static const char *const formats[] = { "text", "json", "sarif" };

START_TEST(no_os_is_suggested_unless_it_is_known)
{
    assert_contains(formats[_i], RUN(POD(""), "check", "-o", formats[_i], "-")->out,
                    "kubernetes.io/os: <linux or windows>");
}
END_TEST

START_TEST(what_is_assumed_and_what_is_not_judged_are_said_once)
{
#define TOLD "osfilter: " LIST_IS_ASSUMED "osfilter: " IMAGES_ARE_OFF
    const char *input = POD(ON("linux")) POD(ON("linux"));
    const struct run *run = RUN_AS_TYPED(input, "check", "--images=false", "-o", formats[_i], "-");
    const char *told[] = { "", TOLD, "osfilter: 2 workloads checked: 0 errors, 0 warnings\n" TOLD };
    assert_same(formats[_i], run->err, told[_i]);
    if (_i == 0)
        assert_same("text", run->out,
                    "2 workloads checked: 0 errors, 0 warnings.\n" LIST_IS_ASSUMED IMAGES_ARE_OFF);
    assert_same("pin", RUN_AS_TYPED(input, "pin", "--images=false")->err, TOLD);
    assert_same(
        "with a list",
        RUN_AS_TYPED(input, "pin", "--images=false", "--platforms=linux/arm,linux/386")->err,
        "osfilter: " IMAGES_ARE_OFF);
}
END_TEST

START_TEST(what_bears_on_workloads_is_not_called_passed_over)
{
    const char *input = POD(ON("linux")) OBJECT("RuntimeClass", "name: c", "")
        OBJECT("Namespace", "name: a", "") NODE("a", "linux", "arm64") NODE("b", "linux", "amd64")
            OBJECT("Node", "name: disk", "apiVersion: longhorn.io/v1beta2");
    assert_same("text", RUN(input, "check", "--platforms=nodes", "-")->out,
                "1 workload checked: 0 errors, 0 warnings.\n"
                "Passed over: 1 other object.\n"
                "Kinds passed over: 1 Node.\n"
                "Also read: 1 RuntimeClass, 1 Namespace, 2 Node.\n");
    assert_contains("Nodes that nothing needs", RUN(input, "check", "-")->out,
                    "Kinds passed over: 3 Node.\n");
    const struct run *run = CHECK_JSON(input, "--platforms=nodes", "-");
    assert_number("JSON", skipped(run, "other_objects"), 5);
    assert_json("its kinds", member_at(tree_of(run->out), "other_kinds"),
                "{'RuntimeClass':1,'Namespace':1,'Node':3}");
}
END_TEST

START_TEST(json_has_its_fixed_shape)
{
    assert_same(
        "the workloads", dump_of(member_at(tree_of(CHECK_JSON(WEB, "-")->out), "workloads")),
        "[{\"file\":\"<stdin>\",\"findings\":[{\"images\":[],\"message\":\"" CAUSE REMEDY "\","
        "\"platforms\":[\"linux/amd64\",\"linux/arm64\"],"
        "\"rule\":\"os-not-scheduled\",\"severity\":\"error\"}],"
        "\"images\":[{\"built_for\":[],\"container\":null,\"doubt\":null,\"error\":null,"
        "\"image\":\"app\",\"skipped\":\"images-off\"}],\"kind\":\"Deployment\","
        "\"line\":3,\"name\":\"web\",\"namespace\":\"shop\",\"notes\":[],"
        "\"platforms\":[\"windows/amd64:10.0.17763\",\"windows/amd64:10.0.20348\","
        "\"windows/amd64:10.0.25398\",\"windows/amd64:10.0.26100\"],"
        "\"runs_on\":[\"windows\"]}]");
}
END_TEST

START_TEST(json_has_every_list_even_if_it_is_empty)
{
    json_t *report = tree_of(CHECK_JSON(WEB, "-")->out);
    assert_json("findings", member_at(report, "findings"), "[]");
    assert_json("images", member_at(report, "images"), "[]");
    assert_json("kinds", member_at(report, "pod_making_kinds"), "{}");
}
END_TEST

START_TEST(sarif_has_rules_and_places)
{
    json_t *log = tree_of(RUN(NULL, "check", "-o", "sarif", write_file("a b#.yaml", WEB))->out);
    assert_json("version", member_at(log, "version"), "'2.1.0'");
    json_t *run = json_array_get(member_at(log, "runs"), 0);
    assert_number("rules", json_array_size(member_at(run, "tool.driver.rules")), 12);
    for (size_t i = 0; i < json_array_size(member_at(run, "tool.driver.rules")); i++) {
        json_t *rule = json_array_get(member_at(run, "tool.driver.rules"), i);
        ck_assert(json_string_length(member_at(rule, "fullDescription.text")) > 0);
        ck_assert(json_string_length(member_at(rule, "help.text")) > 0);
    }
    assert_number("results", json_array_size(member_at(run, "results")), 1);

    json_t *result = json_array_get(member_at(run, "results"), 0);
    assert_json("rule", member_at(result, "ruleId"), "'os-not-scheduled'");
    assert_json("level", member_at(result, "level"), "'error'");
    assert_same("message", json_string_value(member_at(result, "message.text")),
                "Deployment shop/web: " CAUSE REMEDY);
    assert_json("place", member_at(result, "locations"),
                "[{'physicalLocation':{'artifactLocation':{'uri':'a%20b%23.yaml'},"
                "'region':{'startLine':3,'startColumn':1,'endLine':4,'endColumn':1}}}]");
}
END_TEST

static const char *fingerprint(const char *input, size_t index)
{
    json_t *runs = member_at(tree_of(RUN(input, "check", "-o", "sarif", "-")->out), "runs");
    json_t *result = json_array_get(member_at(json_array_get(runs, 0), "results"), index);
    return dump_of(member_at(result, "partialFingerprints.primaryLocationLineHash"));
}

START_TEST(a_fingerprint_is_one_results_own_and_outlasts_a_move)
{
    ck_assert_str_eq(fingerprint(WEB, 0), fingerprint(POD("") "---\n" WEB, 1));
    ck_assert_str_ne(fingerprint(WEB, 0), fingerprint(WEB "---\n" WEB, 1));
}
END_TEST

#define RENDERED(template) "---\n# Source: chart/templates/" template "\n" BLOCK_POD

START_TEST(a_rendered_workload_names_its_template)
{
    const char *input =
        RENDERED("a.yaml") RENDERED("b.yaml\r") "---\n# Source: empty.yaml\n---\n" BLOCK_POD;
    assert_contains("text", RUN(input, "check", "-")->out,
                    "<stdin>:3: error: Pod <unnamed> (from chart/templates/a.yaml): ");
    json_t *workloads = member_at(tree_of(CHECK_JSON(input, "-")->out), "workloads");
    assert_json("the next", member_at(json_array_get(workloads, 1), "helm_template"),
                "'chart/templates/b.yaml'");
    assert_json("one with none", member_at(json_array_get(workloads, 2), "helm_template"), NULL);
}
END_TEST

START_TEST(users_text_stays_text)
{
    write_file("\x1B\xFF\n.yaml",
               OBJECT("Pod", "name: \"\\e[2J\\x9b\\\"\"", SPEC("os: {name: \"\\e\"},")));
    const struct run *run = RUN(NULL, "check", "-o", formats[_i], ".");
    assert_number(run->err, run->status, 1);
    assert_same(formats[_i], strpbrk(run->out, "\x1B\x9B\xFF"), NULL);
    if (_i > 0)
        tree_of(run->out);
}
END_TEST

START_TEST(a_long_report_is_whole)
{
    const struct run *run = CHECK_JSON(repeated(POD(""), 2000), "-");
    assert_number("workloads", json_array_size(member_at(tree_of(run->out), "workloads")), 2000);
}
END_TEST

#define WITHOUT_IT "linux/amd64 and linux/arm64 nodes will run without this DaemonSet"

static const char *const cautions[][3] = {
    { "text", "\n  with that, " WITHOUT_IT "\n", "a.yaml:2: note: DaemonSet d: " WITHOUT_IT "\n" },
    { "json", "nodeSelector; with that, " WITHOUT_IT "\"", "nodeSelector\",\"" WITHOUT_IT "\"]" },
    { "sarif", "nodeSelector; with that, " WITHOUT_IT "\"",
      "\"toolExecutionNotifications\":[\n{\"level\":\"warning\",\"message\":{\"text\":"
      "\"DaemonSet d: " WITHOUT_IT "\"},\"locations\"" },
};

START_TEST(a_daemon_set_that_loses_nodes_is_said_aloud)
{
    const char *format = cautions[_i][0];
    write_file("a.yaml", CONTROLLER("DaemonSet", "name: d", FOR_WINDOWS));
    assert_contains("advice", RUN(NULL, "check", "-o", format, "a.yaml")->out, cautions[_i][1]);
    assert_contains("a fix", RUN(NULL, "check", "--fix", "-o", format, "a.yaml")->out,
                    cautions[_i][2]);
    ck_assert(!strstr(RUN(NULL, "check", "--fix", "-o", format, "a.yaml")->out, WITHOUT_IT));
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, a_daemon_set_that_loses_nodes_is_said_aloud, cautions);
    tcase_add_test(tests, text_gives_the_place_the_cause_and_the_lines);
    ADD_ROWS(tests, no_os_is_suggested_unless_it_is_known, formats);
    ADD_ROWS(tests, what_is_assumed_and_what_is_not_judged_are_said_once, formats);
    tcase_add_test(tests, what_bears_on_workloads_is_not_called_passed_over);
    tcase_add_test(tests, json_has_its_fixed_shape);
    tcase_add_test(tests, json_has_every_list_even_if_it_is_empty);
    tcase_add_test(tests, sarif_has_rules_and_places);
    tcase_add_test(tests, a_fingerprint_is_one_results_own_and_outlasts_a_move);
    tcase_add_test(tests, a_rendered_workload_names_its_template);
    ADD_ROWS(tests, users_text_stays_text, formats);
    tcase_add_test(tests, a_long_report_is_whole);
}
