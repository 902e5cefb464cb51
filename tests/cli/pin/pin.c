#include "cli/check/harness.h"

#define HEAD "kind: Pod\nspec:\n"
#define TAIL "  containers:\n  - image: app\n"
#define PIN "  nodeSelector:\n    kubernetes.io/os: linux\n"
#define FLOW_PIN "{kubernetes.io/os: linux}"
#define JSON_POD(spec) "{\"kind\":\"Pod\",\"spec\":{" spec "\"containers\":[{\"image\":\"a\"}]}}"
#define JSON_PIN "\"nodeSelector\":{\"kubernetes.io/os\":\"linux\"},"
#define UNTOUCHED "# odd\nkind:   ConfigMap\ndata: &d {a: 010, b: 'yes'}\ncopy: *d\n...\n---\n---\n"

#define PIN_LINUX(input, ...) RUN(input, "pin", "--default-os=linux", __VA_ARGS__)

static const struct {
    const char *name;
    const char *input;
    const char *output;
} pinned[] = {
    { "nothing", "", "" },
    { "other documents pass byte for byte", UNTOUCHED HEAD TAIL "---\n" UNTOUCHED,
      UNTOUCHED HEAD PIN TAIL "---\n" UNTOUCHED },
    { "a null selector", HEAD "  nodeSelector: ~ # none\n" TAIL,
      HEAD "  nodeSelector: " FLOW_PIN " # none\n" TAIL },
    { "a blank one in flow style", "kind: Pod\n" SPEC("nodeSelector: ,"),
      "kind: Pod\n" SPEC("nodeSelector: " FLOW_PIN ",") },
    { "JSON values in a row",
      JSON_POD("") "\n null\n{\"a\": 1.0}" JSON_POD("\"nodeSelector\":null,"),
      JSON_POD(JSON_PIN) "\n null\n{\"a\": 1.0}" JSON_POD(JSON_PIN) },
    { "flow style from the first byte", "{kind: Pod, " SPEC("nodeSelector: ,") "}\n",
      "{kind: Pod, " SPEC("nodeSelector: " FLOW_PIN ",") "}\n" },
    { "JSON before a document marker", "{\"kind\": \"Secret\"}\n---\n" HEAD TAIL,
      "{\"kind\": \"Secret\"}\n---\n" HEAD PIN TAIL },
    { "a JSON list", "[" JSON_POD("\"nodeSelector\":{ },") "," JSON_POD("") "]",
      "[" JSON_POD("\"nodeSelector\":{\"kubernetes.io/os\":\"linux\" },") "," JSON_POD(
          JSON_PIN) "]" },
    { "a shared spec is written out",
      "# Source: a.yaml\nkind: Pod\nbase: &s {containers: [{image: app}]}\nspec: "
      "*s\n---\n" UNTOUCHED,
      "# Source: a.yaml\nkind: Pod\nbase:\n"
      "  containers:\n    - image: app\n"
      "spec:\n" PIN "  containers:\n    - image: app\n---\n" UNTOUCHED },
    { "with its odd scalars, and each key once",
      "--- {kind: Pod, a: &a {}, b: {<<: {c: 1, d: 2}, c: [010, yes, 'no', ~, '', [], [[1.5]]]},\n"
      "  '<<': \"é\\L\\t\\n\\\"\\x7F\", " SPEC("nodeSelector: *a,") "}",
      "--- \nkind: Pod\na: {}\nb:\n  c:\n    - 8\n    - true\n    - \"no\"\n    - null\n    - "
      "\"\"\n    - []\n    - - - 1.5\n  d: 2\n"
      "\"<<\": \"é\\u2028\\u0009\\n\\\"\\u007F\"\nspec:\n" PIN
      "  containers:\n    - image: app\n" },
};

START_TEST(only_the_selector_is_added_and_only_once)
{
    const struct run *run = PIN_LINUX(pinned[_i].input, NULL);
    assert_same(pinned[_i].name, run->out, pinned[_i].output);
    assert_same(pinned[_i].name, run->err, "");
    assert_number(pinned[_i].name, run->status, 0);
    assert_same("a second pass", PIN_LINUX(pinned[_i].output, "-")->out, pinned[_i].output);
}
END_TEST

#define SKIP "labels: {osfilter/skip: 'true'}"

static const struct {
    const char *input;
    const char *words;
} left_alone[] = {
    { POD("nodeSelector: {pool: a},"),
      "<stdin>:2: Pod p: left unpinned: linux/amd64, linux/arm64 and" },
    { POD(FOR_WINDOWS ON("linux")), "error: it runs on no OS" },
    { POD("runtimeClassName: c,"), "RuntimeClass c is not in the input" },
    { POD("tolerations: [{key: virtual-kubelet.io/provider}],"), "meant for a virtual node" },
    { POD_WITH(SKIP, ""), "left unpinned: it has the label osfilter/skip" },
    { CONTROLLER("DaemonSet", SKIP, ""), "osfilter/skip" },
    { OBJECT("Job", "", "spec: {template: {metadata: {" SKIP "}, " SPEC("") "}}"),
      "osfilter/skip" },
    { POD_WITH("annotations: {osfilter/ignore: os-unpinned}", ""), "osfilter/ignore" },
    { POD_WITH("ownerReferences: [{controller: true, kind: Job, name: j}]", "")
          CONTROLLER("Job", "name: j", ON("linux")),
      "as their owners are in the input: 1" },
    { CONTROLLER("Rollout", "", ""), "a custom resource" },
    { HEAD "  containers: [{name: a}]\n", "as no container has an image: 1" },
    { POD("nodeselector: {},"), "write nodeSelector" },
    { POD(ON("")), "an empty OS label" },
    { HEAD TAIL "sops: {}\n", "sops" },
    { HEAD "  #@ if a:\n" TAIL, "ytt" },
    { "a: &a {}\nb: !!binary aGk=\n" HEAD "  nodeSelector: *a\n" TAIL, "anchors" },
};

START_TEST(what_is_left_unpinned_passes_and_is_explained)
{
    const char *input = left_alone[_i].input;
    const struct run *run = PIN_LINUX(input, NULL);
    assert_same("the output", run->out, input);
    assert_contains(input, run->err, left_alone[_i].words);
    assert_number(input, run->status, 0);
}
END_TEST

static const char *const bad[] = { "a: [\n", "a: {{ .b }}\n", POD(ON("1")) };

START_TEST(bad_input_gives_no_output)
{
    const struct run *run = PIN_LINUX(formatted(HEAD TAIL "---\n%s", bad[_i]), NULL);
    assert_number(run->err, run->status, 2);
    assert_contains(bad[_i], run->err, "<stdin>:");
    assert_same(bad[_i], run->out, "");
}
END_TEST

START_TEST(a_misplaced_selector_that_is_empty_names_no_os)
{
    const char *input = HEAD TAIL "    nodeSelector: {}\n";
    assert_contains("the output", PIN_LINUX(input, NULL)->out, HEAD PIN);
}
END_TEST

START_TEST(a_file_that_is_missing_or_no_manifest_gives_no_output)
{
    assert_same("missing", PIN_LINUX(NULL, write_file("a.yaml", HEAD TAIL), "b.yaml")->out, "");
    write_file("tsconfig.json", "{ // options\n}\n");
    const struct run *run = PIN_LINUX(NULL, ".");
    assert_number(run->err, run->status, 2);
    assert_same("in a folder", run->out, "");
}
END_TEST

START_TEST(hidden_files_are_left_out_aloud)
{
    write_file("a.json", JSON_POD(""));
    write_file(".argocd-source.yaml", "kustomize: {images: [a]}");
    const struct run *run = PIN_LINUX(NULL, ".");
    assert_same("the stream", run->out, JSON_POD(JSON_PIN));
    assert_contains("the rest", run->err, "left out 1 hidden");
}
END_TEST

START_TEST(several_files_become_one_stream)
{
    write_file("a.json", JSON_POD("") "{\"a\":\"\\/\"}");
    assert_same("one file keeps its mark",
                PIN_LINUX(NULL, write_file("b.json", "\xEF\xBB\xBF" JSON_POD("")))->out,
                "\xEF\xBB\xBF" JSON_POD(JSON_PIN));
    assert_same("JSON", PIN_LINUX(NULL, ".")->out,
                JSON_POD(JSON_PIN) "{\"a\":\"\\/\"}\n" JSON_POD(JSON_PIN));

    write_file("b.json", "");
    write_file("c.yaml", "\xEF\xBB\xBF" HEAD TAIL "# no line end");
    write_bytes("d.yaml",
                "\xFF\xFE"
                "a\0:\0 \0\xE9\0",
                10);
    assert_same("a mix", PIN_LINUX(NULL, ".")->out,
                "---\n" JSON_POD(JSON_PIN) "\n---\na: \"/\"\n---\n" HEAD PIN TAIL
                                           "# no line end\n---\na: é");
}
END_TEST

START_TEST(a_runtime_class_in_another_file_counts)
{
    write_file("a.yaml", POD(FOR_WINDOWS "runtimeClassName: c,"));
    write_file("b.yaml", OBJECT("RuntimeClass", "name: c", "scheduling: {" ON("windows") "}"));
    assert_contains("the pod", RUN(NULL, "pin", ".")->out, POD(FOR_WINDOWS "runtimeClassName: c,"));
    assert_contains("without it", RUN(NULL, "pin", "a.yaml")->out, ON("windows"));
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, only_the_selector_is_added_and_only_once, pinned);
    ADD_ROWS(tests, what_is_left_unpinned_passes_and_is_explained, left_alone);
    ADD_ROWS(tests, bad_input_gives_no_output, bad);
    tcase_add_test(tests, a_file_that_is_missing_or_no_manifest_gives_no_output);
    tcase_add_test(tests, a_misplaced_selector_that_is_empty_names_no_os);
    tcase_add_test(tests, hidden_files_are_left_out_aloud);
    tcase_add_test(tests, several_files_become_one_stream);
    tcase_add_test(tests, a_runtime_class_in_another_file_counts);
}
