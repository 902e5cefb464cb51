/* Files as people save them, and files that cannot be read. */
#include "harness.h"

#define FOUND "windows: error os-not-scheduled"
#define JSON_SPEC "\"spec\":{\"os\":{\"name\":\"windows\"},\"containers\":[{\"image\":\"a\"}]}"
#define JSON_POD "{\"kind\":\"Pod\"," JSON_SPEC "}"
#define MARK "\xEF\xBB\xBF"

static const struct {
    const char *name;
    const char *input;
    const char *lines;
} readable[] = {
    { "CRLF and a byte-order mark", MARK "# a\r\nkind: Pod\r\n" SPEC(FOR_WINDOWS) "\r\n", "2" },
    { "empty documents", "---\n---\n# none\n---\n" BLOCK_POD "---\n", "5" },
    { "an empty selector", BLOCK_POD "  nodeSelector:\n", "1" },
    { "a merge key", "base: &b {" FOR_WINDOWS "}\nkind: Pod\n" SPEC("<<: *b,"), "1" },
    { "a typed list", "kind: PodList\nitems:\n- " SPEC(FOR_WINDOWS), "3" },
    { "JSON values in a row", "{\"kind\":\"Service\"}\n\n" JSON_POD, "3" },
    { "JSON with a mark and tabs", MARK "{\n\t\"kind\":\t\"Pod\",\n\t" JSON_SPEC "\n}", "1" },
    { "a custom kind with other ideas",
      BLOCK_POD OBJECT("Box", "", "spec: {template: {spec: {containers: 3}}}"), "1" },
};

START_TEST(each_form_gives_the_clean_answer)
{
    const struct run *run = CHECK_JSON(readable[_i].input, "-");
    assert_same(readable[_i].name, run->err, "");
    assert_same(readable[_i].name, verdicts_of(run), FOUND);
    assert_same(readable[_i].name, each_workload(run, "line"), readable[_i].lines);
}
END_TEST

/* Each has one good pod, which must not be hidden. */
static const struct {
    const char *input;
    const char *complaint;
    bool is_template;
} unreadable[] = {
    { BLOCK_POD "---\na: [1\nb: 2\n", ":9: invalid YAML" },
    { BLOCK_POD "---\na: 1\nb: caf\xE9 noir\n", ":9: invalid trailing UTF-8 octet (save it as" },
    { JSON_POD "\n{\"a\":}", ":2: a: expected a value" },
    { JSON_POD "\n\"cut", ":2: " },
    { JSON_POD "\n{\"a\":\"{{ b }}\" 1}", "is read as JSON" },
    { "# a\n" JSON_POD "\n" JSON_POD, "remove the comment" },
    { POD(ON("true")) "---\n" BLOCK_POD,
      ":4: spec.nodeSelector[\"kubernetes.io/os\"]: expected a string, found true (quote it)" },
    { "kind: List\nitems:\n- {kind: Pod, spec: 1}\n- {kind: Pod, " SPEC(FOR_WINDOWS) "}",
      ":3: items[0].spec: expected an object" },
    { BLOCK_POD "---\nrule: '{{ $labels }}'\na: b: c\n", ":9: invalid YAML" },
    { BLOCK_POD "---\na:\u00A01\nb: 2\n", "no-break space" },
    { BLOCK_POD "---\n\uFEFFa: 1\nb: 2\n", "byte-order mark stands inside" },
    { BLOCK_POD "---\n```\n", "Markdown fence" },
    { BLOCK_POD "---\nApply this\n```yaml\na: 1\n", "Markdown fence" },
    { BLOCK_POD "---\n~~~yaml\na: 1\n", "Markdown fence" },
    { JSON_POD "\n```\n", "Markdown fence" },
    { BLOCK_POD "---\na:\n\tb: 1\n", "not tabs" },
    { "kind: List\nitems:\n- {kind: Pod, " SPEC(
          FOR_WINDOWS) "}\n- ~\n- [{kind: Pod, spec: {affinity: 1}}]",
      ":5: items[2][0].spec.affinity: expected an object" },
    { BLOCK_POD "---\n// a pod\n{\n  \"a\": 1\n}\n", "// comments" },
    { BLOCK_POD "---\napiVersion: v1\nkind: pod\n" SPEC(""),
      ":9: kind: expected Pod, found \"pod\"" },
    { BLOCK_POD "---\napiVersion: v1\nkind: LIST\nitems: []\n", "expected List" },
    { BLOCK_POD "---\napiVersion: batch/v1\nkind: Cronjob\nspec: {jobTemplate: {}}",
      "expected CronJob" },
    { BLOCK_POD "---\nname: {{ .Release.Name }}\n", ":8: ", true },
    { BLOCK_POD "---\na: 1\n{{- if .Values.b }}\nb: 2\n", "at line 9", true },
    { BLOCK_POD "---\na: 1\n{{ include \"b\" . }}\nc: 2\n", "invalid YAML", true },
    { BLOCK_POD "---\na: \"{{ .b | default \"c\" }}\"\n", ":8: ", true },
};

START_TEST(a_fault_is_named_and_hides_nothing)
{
    const char *input = unreadable[_i].input;
    const struct run *run = CHECK_JSON(input, "-");
    assert_number(input, run->status, 2);
    assert_contains(input, run->err, unreadable[_i].complaint);
    assert_number(run->err, strstr(run->err, "helm template") != NULL, unreadable[_i].is_template);
    assert_same(input, verdicts_of(run), FOUND);
}
END_TEST

START_TEST(a_template_is_named_far_into_a_stream)
{
    const char *input = formatted("%sa: {{ .b }}\n", repeated("kind: Service\n---\n", 20000));
    assert_contains("the complaint", RUN(input, "check", "-")->err, ":40001: ");
    assert_contains("the complaint", RUN(input, "check", "-")->err, "helm template");
}
END_TEST

START_TEST(other_files_are_still_checked)
{
    const struct run *run = CHECK_JSON(NULL, "missing.yaml", write_file("a.yaml", "{{- if .a }}\n"),
                                       write_file("b.yaml", BLOCK_POD));
    assert_number(run->err, run->status, 2);
    assert_contains("missing", run->err, "missing.yaml: No such file");
    assert_contains("template", run->err, "helm template");
    assert_same("the good file", verdicts_of(run), FOUND);
    assert_number("unreadable", skipped(run, "unreadable"), 2);
}
END_TEST

START_TEST(finding_nothing_is_no_pass)
{
    const struct run *run = RUN("kind: Service\n", "check", "-");
    assert_number(run->err, run->status, 2);
    assert_contains("the complaint", run->err, "--allow-empty");
    assert_number("empty input", RUN("", "check", "-")->status, 2);
    assert_number("allowed", RUN("kind: Service\n", "check", "--allow-empty", "-")->status, 0);
}
END_TEST

START_TEST(bad_usage_is_refused)
{
    assert_contains("no path", RUN(NULL, "check")->err, "expected a file");
    const struct run *run = RUN(BLOCK_POD, "check", "--ignore", "unpinned", "-");
    assert_number(run->err, run->status, 2);
    assert_contains("a wrong rule", run->err, "not \"unpinned\"");
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, each_form_gives_the_clean_answer, readable);
    ADD_ROWS(tests, a_fault_is_named_and_hides_nothing, unreadable);
    tcase_add_test(tests, a_template_is_named_far_into_a_stream);
    tcase_add_test(tests, other_files_are_still_checked);
    tcase_add_test(tests, finding_nothing_is_no_pass);
    tcase_add_test(tests, bad_usage_is_refused);
}
