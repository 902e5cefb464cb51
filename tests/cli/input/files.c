/* Files as users bring them: each form gives the same verdicts, or a message with its line. */
#include <iconv.h>

#include "cli/inputs.h"

#define TEMPLATE "{spec: {os: {name: windows}, containers: []}}"
#define JSON_POD "{'kind':'Pod','spec':{'os':{'name':'windows'}}}"
#define JSON_NODE(name, os) \
    "{'metadata':{'name':'" name "','labels':{'kubernetes.io/os':'" os "'}}}"
#define JSON_NODES JSON_NODE("l", "linux") ",\n" JSON_NODE("w", "windows")

/* Each ' stands for ". A NULL pod is WINDOWS_POD, and NULL nodes are TWO_NODES. */
struct file_row {
    const char *name;
    const char *pod;
    const char *nodes;
    const char *message;
};

static const struct run *filter(const struct file_row *row)
{
    write_file("pod", requoted("%s", row->pod ? row->pod : WINDOWS_POD));
    write_file("nodes", requoted("%s", row->nodes ? row->nodes : TWO_NODES));
    return RUN(NULL, "filter", "-o", "json", "pod", "nodes");
}

static const struct file_row forms[] = {
    { "a JSON pod", "\n  " JSON_POD "\n" },
    { "a pod from the wire, with no kind", "{'spec':{'os':{'name':'windows'}}}" },
    { "a Deployment", "kind: Deployment\nspec: {template: " TEMPLATE "}" },
    { "a DaemonSet", "kind: DaemonSet\nspec: {template: " TEMPLATE "}" },
    { "a StatefulSet", "kind: StatefulSet\nspec: {template: " TEMPLATE "}" },
    { "a Job", "kind: Job\nspec: {template: " TEMPLATE "}" },
    { "a CronJob", "kind: CronJob\nspec: {jobTemplate: {spec: {template: " TEMPLATE "}}}" },
    { "a PodTemplate", "kind: PodTemplate\ntemplate: " TEMPLATE },
    { "a custom workload", "kind: Rollout\nspec: {template: " TEMPLATE "}" },
    { "a workload's own labels are not its pod's",
      "kind: Job\nmetadata: {labels: {kubernetes.io/os: linux}}\nspec: {template: " TEMPLATE "}" },
    { "a pod among other documents",
      "# Source: a\n---\n---\nkind: Service\n---\n" WINDOWS_POD "...\n---\n" },
    { "a List of one pod", "{'kind':'List','items':[" JSON_POD "]}" },

    { "kubectl's JSON", NULL, "{'items':[" JSON_NODES "],'kind':'List'}" },
    { "kubectl's YAML", NULL,
      "items:\n- " JSON_NODE("l", "linux") "\n- " JSON_NODE("w", "windows") "\nkind: List\n" },
    { "an array", NULL, "[" JSON_NODES "]" },
    { "jq's stream of objects", NULL, JSON_NODE("l", "linux") "\n" JSON_NODE("w", "windows") "\n" },
};

START_TEST(reads_each_form)
{
    assert_verdicts(forms[_i].name, filter(&forms[_i]), ON_WINDOWS_ONLY);
}
END_TEST

static const struct file_row faults[] = {
    { "an empty pod file", "# nothing\n", NULL,
      "pod: expected a Pod or another workload, but it is empty" },
    { "no workload", "\nkind: Service\n", NULL, "the Service at line 2" },
    { "the files in the wrong order", TWO_NODES, WINDOWS_POD, "the Node at line 2" },
    { "two workloads", WINDOWS_POD "---\n" WINDOWS_POD, NULL, "pod:6: a second workload" },
    { "a wrong type in YAML",
      "kind: Job\nspec:\n  template:\n    spec:\n      nodeSelector:\n        a: b\n        "
      "kubernetes.io/os: yes\n",
      NULL,
      "pod:7: spec.template.spec.nodeSelector[\"kubernetes.io/os\"]: expected a string, found true "
      "(quote it)" },
    { "a wrong type in JSON", "\r\n{'kind':'Pod',\r\n'spec':{\r\n'os':'linux'}}", NULL,
      "pod:4: spec.os: expected an object, found \"linux\"\n" },
    { "a tab", "kind: Pod\nspec:\n\tos: {}\n", NULL, "pod:3: invalid YAML" },
    { "an unrendered template", "kind: Pod\nmetadata:\n  name: {{ .Release.Name }}\n", NULL,
      "helm template" },
    { "YAML that opens like JSON", "{\"kind\": Pod}", NULL, "open YAML with ---" },
    { "Latin-1", "# caf\xE9\n" WINDOWS_POD, NULL, "save it as UTF-8" },

    { "what a failed kubectl leaves", NULL, "", "nodes: there are no nodes" },
    { "an empty list", NULL, "{'kind':'List','items':[]}", "nodes: there are no nodes" },
    { "kubectl's table", NULL, "NAME   STATUS\nl      Ready\n", "nodes:1: expected a Node" },
    { "a pod among the nodes", NULL, TWO_NODES "---\n" WINDOWS_POD,
      "nodes:12: kind: expected a Node, found \"Pod\"" },
    { "cut JSON", NULL, "{'items':[" JSON_NODES ",\n{'metadata':",
      "nodes:3: items[2].metadata: expected a value, found the end" },
    { "a fault in a later value", NULL, "{}\n\n{'metadata':\n1}",
      "nodes:4: metadata: expected an object" },
};

START_TEST(names_the_place_and_the_cause)
{
    assert_refused(faults[_i].name, filter(&faults[_i]), faults[_i].message);
}
END_TEST

static void save(const char *path, const char *text, const char *encoding)
{
    char *in = formatted("\xEF\xBB\xBF%s", text);
    char bytes[4096], *out = bytes;
    size_t in_left = strlen(in), out_left = sizeof bytes;
    iconv_t converter = iconv_open(encoding, "UTF-8");
    ck_assert_uint_eq(iconv(converter, &in, &in_left, &out, &out_left), 0);
    iconv_close(converter);
    write_bytes(path, bytes, sizeof bytes - out_left);
}

static const char *const encodings[] = { "UTF-8", "UTF-16LE", "UTF-16BE" };

/* Notepad adds a byte-order mark and CRLF, and PowerShell's > writes UTF-16, of JSON too. */
START_TEST(reads_what_windows_saves)
{
    save("pod", "kind: Pod\r\nspec:\r\n  os:\r\n    name: windows\r\n", encodings[_i]);
    save("nodes",
         requoted("{\r\n\t'items': [\r\n\t\t" JSON_NODE("l", "linux") ",\r\n\t\t" JSON_NODE(
             "wé\\/😀", "windows") "]\r\n}\r\n"),
         encodings[_i]);
    assert_verdicts(encodings[_i], RUN(NULL, "filter", "-o", "json", "pod", "nodes"),
                    "l=PodOSNotSupported wé/😀=Fits ");

    /* As >> leaves them, with an escape and a character that YAML lacks. */
    save("appended",
         requoted(JSON_NODE("\\ud83d\\ude00", "linux") "\r\n" JSON_NODE("w\x7F", "windows")),
         encodings[_i]);
    assert_verdicts(encodings[_i], RUN(NULL, "filter", "-o", "json", "pod", "appended"),
                    "😀=PodOSNotSupported w\x7F=Fits ");

    save("pod", "kind: Pod\r\n{{ if .a }}\r\nspec: {}\r\n", encodings[_i]);
    assert_refused(encodings[_i], RUN(NULL, "filter", "pod", "nodes"), "unrendered template");
    save("pod", "", encodings[_i]);
    assert_refused(encodings[_i], RUN(NULL, "filter", "pod", "nodes"), "it is empty");
    save("pod", "kind: Pod\r\nspec:\r\n  os: 1\r\n", encodings[_i]);
    assert_refused(encodings[_i], RUN(NULL, "filter", "pod", "nodes"), "pod:3: spec.os");
}
END_TEST

START_TEST(utf16_that_is_cut_short_is_refused_with_its_line)
{
    write_bytes("pod", "\xFF\xFE#\0\n\0a", 7);
    assert_refused("an odd byte", RUN(NULL, "filter", "pod", two_nodes()),
                   "pod:2: incomplete UTF-16");
}
END_TEST

START_TEST(a_misspelt_kind_is_named)
{
    write_file("pod", "apiVersion: v1\nkind: POD\nspec: {containers: []}\n");
    assert_refused("POD", RUN(NULL, "filter", "pod", two_nodes()), "pod:2: kind: expected Pod");
}
END_TEST

START_TEST(nodes_come_from_files_and_standard_input_in_order)
{
    const char *piped = requoted(JSON_NODE("piped", "windows"));
    write_file("pod", WINDOWS_POD);
    assert_verdicts("three files",
                    RUN(piped, "filter", "-o", "json", "pod", two_nodes(), "-", two_nodes()),
                    ON_WINDOWS_ONLY "piped=Fits " ON_WINDOWS_ONLY);
    assert_refused("standard input", RUN("[1]", "filter", "pod", "-"),
                   "<stdin>:1: [0]: expected a Node");
}
END_TEST

START_TEST(a_file_may_take_many_reads)
{
    const char *node = requoted(JSON_NODE("w", "windows"));
    const char *const files[] = {
        formatted("[%s%s]", repeated(formatted("%s,", node), 2999), node),
        repeated(node, 3000),
        repeated(YAML_NODE("w", "windows"), 3000),
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const struct run *run = RUN(files[i], "filter", write_file("pod", WINDOWS_POD), "-");
        assert_contains(run->err, run->out, "3000/3000 nodes are available.");
    }
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, reads_each_form, forms);
    ADD_ROWS(tests, names_the_place_and_the_cause, faults);
    ADD_ROWS(tests, reads_what_windows_saves, encodings);
    tcase_add_test(tests, utf16_that_is_cut_short_is_refused_with_its_line);
    tcase_add_test(tests, a_misspelt_kind_is_named);
    tcase_add_test(tests, nodes_come_from_files_and_standard_input_in_order);
    tcase_add_test(tests, a_file_may_take_many_reads);
}
