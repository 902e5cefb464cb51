/* What `osfilter filter` prints, and its exit status. */
#include "cli/inputs.h"

static const struct run *filter(const char *nodes, const char *format)
{
    return RUN(nodes, "filter", "-o", format, write_file("pod.yaml", WINDOWS_POD), "-");
}

START_TEST(a_table_and_a_summary)
{
    const struct run *run =
        filter(TWO_NODES YAML_NODE("née-à-paris", "''") YAML_NODE("", "Linux"), "text");
    assert_same("the output", run->out,
                "NAME          OS          FITS   REASON\n"
                "l             linux       no     PodOSNotSupported\n"
                "w             windows     yes    Fits\n"
                "née-à-paris   <unknown>   no     NodeOSUnknown\n"
                "<none>        linux       no     PodOSNotSupported\n"
                "\n"
                "1/4 nodes are available: 2 node(s) didn't match the pod's spec.os.name, "
                "1 node(s) had no known OS to match the pod's spec.os.name or OS label.\n"
                "Only the platform was judged, and not taints, resources or other labels.\n");
    assert_number(run->err, run->status, 0);
}
END_TEST

START_TEST(the_answer_is_no_when_no_node_fits)
{
    const struct run *run = filter(YAML_NODE("l", "linux"), "text");
    assert_contains("the summary", run->out, "\n0/1 nodes are available: 1 node(s) ");
    assert_number(run->err, run->status, 1);
}
END_TEST

START_TEST(many_nodes_are_grouped_unless_all_are_asked_for)
{
    const char *nodes = YAML_NODE("w", "windows");
    for (int i = 0; i < 100; i++)
        nodes = formatted("%s" YAML_NODE("l%d", "linux"), nodes, i);
    assert_contains("text", filter(nodes, "text")->out,
                    "NODES   FITS   REASON              NAMES\n"
                    "1       yes    Fits                w\n"
                    "100     no     PodOSNotSupported   l0,l1,l2 + 97 more\n"
                    "\n1/101 nodes are available: 100 node(s) ");
    assert_contains("wide", filter(nodes, "wide")->out, "\nl99 ");
    ck_assert_uint_eq(json_array_size(member_at(tree_of(filter(nodes, "json")->out), "nodes")),
                      101);
}
END_TEST

START_TEST(json_has_the_fixed_fields)
{
    json_t *report = tree_of(filter(TWO_NODES, "json")->out);
    json_t *expected =
        json_pack("{s[{sssbssss}{sssbssss}] s[] s{s[]}}", "nodes", "name", "l", "fits", false,
                  "reason", "PodOSNotSupported", "message",
                  "node(s) didn't match the pod's spec.os.name", "name", "w", "fits", true,
                  "reason", "Fits", "message", "node(s) fit the pod", "images", "pod", "images");
    assert_same("the report", dump_of(report), dump_of(expected));
    json_decref(expected);
}
END_TEST

START_TEST(escape_codes_stay_text)
{
#define HOSTILE_NODE YAML_NODE("\"a\\e[2J\\n\\t\\0\\\"\\x9b\\u202e\"", "\"\\e]0;\\a\"")
#define SHOWN "a\\x1b[2J\\x0a\\x09\\x00\"\\u009b\\u202e"
    assert_contains("the table", filter(HOSTILE_NODE, "text")->out,
                    "\n" SHOWN "   \\x1b]0;\\x07   no ");
    assert_contains("the groups", filter(repeated(HOSTILE_NODE, 100), "text")->out,
                    SHOWN "," SHOWN);
    assert_refused("an error", filter("kind: \"\\x9b2J\\e\"", "text"),
                   "found \"\\u009b2J\\u001b\"");

    const struct run *run = filter(HOSTILE_NODE, "json");
    json_t *node = json_array_get(member_at(tree_of(run->out), "nodes"), 0);
    assert_json("the report", member_at(node, "name"),
                "'a\\u001b[2J\\n\\t\\u0000\\'\\u009b\\u202e'");
    assert_same("the report on a terminal", strpbrk(run->out, "\x1B\x9B"), NULL);
}
END_TEST

START_TEST(a_runtime_class_in_the_file_is_merged)
{
#define CLASS(name, os)                                \
    "---\n{kind: RuntimeClass, metadata: {name: " name \
    "}, scheduling: {nodeSelector: {kubernetes.io/os: " os "}}}\n"
#define POD_OF_CLASS "kind: Pod\nspec:\n  runtimeClassName: b\n"
    write_file("pod.yaml", POD_OF_CLASS CLASS("a", "linux") CLASS("b", "windows"));
    assert_contains("the table",
                    RUN(NULL, "filter", "pod.yaml", SOURCE_DIR "/docs/demo/nodes.yaml")->out,
                    "no     NodeAffinity\nwin-2019    windows     yes");

    write_file("pod.yaml",
               POD_OF_CLASS "  nodeSelector: {kubernetes.io/os: linux}\n" CLASS("b", "windows"));
    assert_contains("a conflict", RUN(TWO_NODES, "filter", "pod.yaml", "-")->err,
                    "RuntimeClass b differ on kubernetes.io/os");

    write_file("pod.yaml", POD_OF_CLASS CLASS("b", "linux") CLASS("b", "windows"));
    assert_refused("namesakes", RUN(TWO_NODES, "filter", "pod.yaml", "-"),
                   "pod.yaml:7: an earlier RuntimeClass");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_table_and_a_summary);
    tcase_add_test(tests, the_answer_is_no_when_no_node_fits);
    tcase_add_test(tests, many_nodes_are_grouped_unless_all_are_asked_for);
    tcase_add_test(tests, json_has_the_fixed_fields);
    tcase_add_test(tests, escape_codes_stay_text);
    tcase_add_test(tests, a_runtime_class_in_the_file_is_merged);
}
