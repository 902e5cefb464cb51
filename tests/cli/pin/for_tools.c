/* What pin does for other tools: patches, a KRM function, and the selector that EKS needs.
 * tests/e2e has the real kustomize. */
#include "cli/check/harness.h"

#define GUESS "--default-os=linux"

#define OPERATION(name, path, value) \
    "      - op: " name "\n        path: \"" path "\"\n        value: " value "\n"
#define OS_LABEL_AT(spec, os) OPERATION("add", spec "/nodeSelector/kubernetes.io~1os", os)
#define FIRST_LABEL(spec, os)                       \
    OPERATION("test", spec "/nodeSelector", "null") \
    OPERATION("add", spec "/nodeSelector", "{}") OS_LABEL_AT(spec, os)

START_TEST(patches_are_sorted_and_their_targets_are_patterns)
{
    const struct run *run =
        RUN(POD("") OBJECT("Job", "name: a.b, namespace: shop",
                           "apiVersion: batch/v1\nspec: {template: {" SPEC(FOR_WINDOWS) "}}")
                CONTROLLER("Job", "generateName: hook-", "") POD_WITH("namespace: x", ON("linux")),
            "pin", "-o", "patches", GUESS);
    assert_same(
        run->err, run->out,
        "patches:\n"
        "  - target:\n      group: batch\n      kind: Job\n      name: \"a\\\\.b\"\n"
        "      namespace: shop\n"
        "    patch: |\n" FIRST_LABEL(
            "/spec/template/spec",
            "windows") "  - target:\n      kind: Pod\n      name: p\n      namespace: default\n"
                       "    patch: |\n" FIRST_LABEL("/spec", "linux"));
    assert_contains("no name", run->err,
                    "Job hook-: left unpinned: a patch finds its target by kind and name");
    run = RUN(OBJECT("Job", "name: a",
                     "spec: {template: {spec: {nodeSelector: {spot: b}, " FOR_WINDOWS
                     " containers: [{image: a}]}}}"),
              "pin", "-opatches");
    assert_same("beside other labels", strstr(run->out, "    patch:"),
                "    patch: |\n" OS_LABEL_AT("/spec/template/spec", "windows"));
    assert_contains("the core group", RUN(POD("") "apiVersion: v1", "pin", "-opatches", GUESS)->out,
                    "group: \"^$\"\n");
    assert_same("none", RUN(POD(ON("linux")), "pin", "-opatches")->out, "patches: []\n");
    assert_contains("a failed render", RUN("", "pin", "-opatches")->err, "has no workload");
}
END_TEST

#define ANNOTATED(value) POD_WITH("annotations: {a: b, c: " value "}", "")
#define JSON_POD(value)                                                                   \
    "{\"kind\": \"Pod\", \"metadata\": {\"name\": \"p\", \"annotations\": {\"a\": " value \
    "}}, \"spec\": {\"containers\": [{\"image\": \"a\"}]}}"
#define REWRITES "left unpinned: with a patch, kustomize may rewrite"
#define ROUNDS "left unpinned: with a patch, kustomize would round"

static const struct {
    const char *name;
    const char *manifest;
    const char *obstacle;
} damage[] = {
    { "a date", ANNOTATED("2026-01-02"), REWRITES },
    { "a date and a time", ANNOTATED("2026-1-2 3:04:05"), REWRITES },
    { "a fraction of a second", ANNOTATED("2026-01-02T03:04:05.10Z"), REWRITES },
    { "a time as Go writes it", ANNOTATED("2026-01-02T03:04:05Z") },
    { "a quoted date", ANNOTATED("'2026-01-02'") },
    { "what only starts like a date", ANNOTATED("2026-01-02-a, d: 2026-01-02.1, e: 1-2-3") },
    { "a merged date", ANNOTATED("d, <<: {e: 2026-01-02}"), REWRITES },
    { "no value", ANNOTATED(""), REWRITES },
    { "a port and a boolean", ANNOTATED("9090, d: true") },
    { "a million", ANNOTATED("1000000"), REWRITES },
    { "a version", ANNOTATED("1.10"), REWRITES },
    { "an alias of a number", ANNOTATED("&n 1, d: *n"), REWRITES },
    { "JSON's date", JSON_POD("\"2026-01-02\"") },
    { "JSON's version", JSON_POD("1.10"), REWRITES },
    { "2^53", POD("terminationGracePeriodSeconds: 9007199254740992,") },
    { "more", POD("terminationGracePeriodSeconds: 9007199254740993,"), ROUNDS },
    { "digits of no integer", POD("a: 0.30000000000000004, b: '\" 9007199254740993',") },
    { "another item of the list",
      "kind: List\nitems: [{a: 9007199254740993}, {kind: Pod, metadata: {name: p}, " SPEC(
          "") "}]" },
};

START_TEST(no_patch_is_written_that_would_change_more)
{
    const char *name = damage[_i].name, *obstacle = damage[_i].obstacle;
    const struct run *run = RUN(damage[_i].manifest, "pin", "-opatches", GUESS);
    assert_contains(name, run->out, obstacle ? "patches: []" : "target:");
    assert_contains(name, run->err, obstacle ? obstacle : "");
    assert_contains(name, RUN(damage[_i].manifest, "pin", GUESS)->out, "kubernetes.io/os");
}
END_TEST

#define PIN(members) "{apiVersion: osfilter/v1, kind: Pin, metadata: {name: a}, " members "}"

static const struct {
    const char *config;
    int status;
    const char *out;
    const char *err;
} configs[] = {
    { PIN("spec: {default-os: linux, images: false, neutral-label: [a, pool]}"), 0,
      "kubernetes.io/os: linux", "" },
    { PIN("spec: {default-os: linux, platforms: 'linux/amd64, linux/arm64'}"), 0, "{pool: a}", "" },
    { PIN("spec: {default-os: mac}"), 2, "",
      "<stdin>:3: functionConfig.spec[\"default-os\"]: expected linux|windows" },
    { PIN("spec: {default-os: [linux]}"), 2, "",
      "<stdin>:3: functionConfig.spec[\"default-os\"]: expected a string" },
    { PIN("spec: {images: 'true'}"), 2, "", "functionConfig.spec.images: expected" },
    { PIN("spec: {default-os: \"linux\\0--plugin=a\"}"), 2, "", "expected a word" },
    { PIN("spec: {plugin: a.so}"), 2, "", "spec.plugin: may be given only on the command line" },
    { PIN("spec: {config: a.yaml}"), 2, "", "spec.config: may be given only" },
    { PIN("spec: {ignore: os-unpinned}"), 2, "", "spec.ignore: unknown key" },
    { PIN("spec: {platforms: []}"), 2, "", "<stdin>:3: functionConfig.spec.platforms: is empty" },
    { PIN("spec: {platforms: [linux/x64]}"), 2, "", "<stdin>:3: platforms: " },
    { PIN("data: {default-os: linux}"), 2, "",
      "functionConfig.data: expected the settings under spec" },
    { "{apiVersion: osfilter/v1alpha1, kind: Pin}", 2, "",
      "expected apiVersion osfilter/v1 and kind Pin" },
    { "{kind: ConfigMap, data: {default-os: linux}}", 0, "{pool: a}",
      "the functionConfig is not read" },
};

START_TEST(a_function_takes_flags_from_its_config)
{
    const struct run *run = RUN(formatted("kind: ResourceList\nitems: [{kind: Pod, " SPEC(
                                              "nodeSelector: {pool: a},") "}]\n"
                                                                          "functionConfig: %s\n",
                                          configs[_i].config),
                                "pin");
    assert_contains(configs[_i].config, run->err, configs[_i].err);
    assert_contains(configs[_i].config, run->out, configs[_i].out);
    assert_number(run->err, run->status, configs[_i].status);
    assert_number("output", run->out[0] != '\0', configs[_i].status == 0);
}
END_TEST

#define AGENT                                                                                      \
    "{\"apiVersion\": \"apps/v1\", \"kind\": \"DaemonSet\", \"metadata\": {\"name\": \"agent\"}, " \
    "\"spec\": {\"template\": {\"spec\": {\"containers\": [{\"image\": \"a\"}]}}}}"
#define WITHOUT_AGENT "windows/amd64 nodes will run without this DaemonSet"

static const struct {
    const char *name, *input, *output, *result;
} with_agent[] = {
    { "a function's YAML", "kind: ResourceList\nitems:\n- " AGENT, "manifests",
      "\nresults:\n  - message: \"" WITHOUT_AGENT "\"\n    severity: warning\n    resourceRef:\n"
      "      apiVersion: apps/v1\n      kind: DaemonSet\n      name: agent\n" },
    { "its JSON", "{\"kind\": \"ResourceList\", \"items\": [" AGENT "]}", "manifests",
      "],\"results\":[{\"message\":\"" WITHOUT_AGENT "\",\"severity\":\"warning\"," },
    { "another's results are kept", "kind: ResourceList\nresults: []\nitems:\n- " AGENT,
      "manifests" },
    { "a list in flow style", "---\n{kind: ResourceList, items: [" AGENT "]}", "manifests" },
    { "a List has no results", "kind: List\nitems:\n- " AGENT, "manifests" },
    { "nor have patches", AGENT, "patches" },
};

START_TEST(a_daemon_set_that_loses_nodes_is_said_aloud)
{
    const char *name = with_agent[_i].name;
    const struct run *run = RUN(with_agent[_i].input, "pin", GUESS, "-o", with_agent[_i].output);
    assert_contains(name, run->err, ": DaemonSet agent: warning: " WITHOUT_AGENT "\n");
    assert_contains(name, run->out, "linux");
    if (with_agent[_i].result)
        assert_contains(name, run->out, with_agent[_i].result);
    else
        assert_number(name, strstr(run->out, WITHOUT_AGENT) != NULL, false);
}
END_TEST

static const char *const unrendered[][3] = {
    { "a/kustomization.yaml", "a", "'kustomize build a | osfilter pin'" },
    { "a/Kustomization", ".", "kustomize build" },
    { "kustomization.yml", "kustomization.yml", "'kustomize build . | osfilter pin'" },
    { "a/Chart.yaml", "a/", "helm template" },
};

START_TEST(what_is_not_rendered_is_refused)
{
    write_file("a/pod.yaml", POD(""));
    write_file(unrendered[_i][0], "resources: [pod.yaml]\n");
    const struct run *run = RUN(NULL, "pin", GUESS, unrendered[_i][1]);
    assert_contains(unrendered[_i][0], run->err, unrendered[_i][2]);
    assert_same("the output", run->out, "");
    assert_number(run->err, run->status, 2);
    assert_number("a file by its name", RUN(NULL, "pin", "a/pod.yaml")->status, 0);
}
END_TEST

START_TEST(windows_by_affinity_alone_gets_the_selector)
{
    const char *input =
        POD("affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "
            "{nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/os, operator: In, "
            "values: [windows]}]}]}}},");
    assert_contains("pin", RUN(input, "pin")->out, "nodeSelector: {kubernetes.io/os: windows}");
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, a_daemon_set_that_loses_nodes_is_said_aloud, with_agent);
    tcase_add_test(tests, patches_are_sorted_and_their_targets_are_patterns);
    ADD_ROWS(tests, no_patch_is_written_that_would_change_more, damage);
    ADD_ROWS(tests, a_function_takes_flags_from_its_config, configs);
    ADD_ROWS(tests, what_is_not_rendered_is_refused, unrendered);
    tcase_add_test(tests, windows_by_affinity_alone_gets_the_selector);
}
