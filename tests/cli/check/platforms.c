/* --platforms, and what else bears on a workload from outside it. Images are in the Python tests. */
#include "harness.h"

#define LINUXES "--platforms=linux/amd64,linux/arm64"
#define MIXED "--platforms=linux/amd64,linux/arm64,windows/amd64"
#define GUESS "--default-os=linux"
#define NAMESPACE(name, key, selector) \
    OBJECT("Namespace", "name: " name ", annotations: {" key "/node-selector: '" selector "'}", "")
#define CLASS_FOR(labels) \
    OBJECT("RuntimeClass", "name: c", "scheduling: {nodeSelector: {" labels "}}")
#define POD_OF(image, spec) \
    OBJECT("Pod", "name: p", "spec: {" spec " containers: [{image: '" image "'}]}")
#define ANY "--allow-empty"

static const struct {
    const char *name;
    const char *input;
    const char *flags[2];
    int status;
    const char *words; /* in the text report */
} rows[] = {
    { "one OS needs no selector", POD(""), { LINUXES, GUESS }, 0, "" },
    { "the flag may be repeated",
      POD(""),
      { LINUXES, "--platforms=windows/amd64:10.0.20348" },
      0,
      "Pod p: linux/amd64, linux/arm64 and windows/amd64:10.0.20348 may not all run it" },
    { "a guess names the others",
      POD(""),
      { MIXED, GUESS },
      1,
      "Pod p: windows/amd64 may not run it, and it has no OS selector; its OS is assumed" },
    { "a refusal names where",
      POD(FOR_WINDOWS),
      { MIXED },
      1,
      "Pod p: linux/amd64 and linux/arm64 nodes refuse it for spec.os.name, and it can be" },
    { "no platform, by a field",
      POD(FOR_WINDOWS),
      { LINUXES },
      1,
      "has no others: it is refused for spec.os.name; with a selector, it would wait" },
    { "by a selector",
      POD(ON("windows")),
      { LINUXES },
      1,
      "selects another platform [no-platform]\n\n" },
    { "by a class",
      POD("runtimeClassName: c,") CLASS_FOR("kubernetes.io/os: windows"),
      { LINUXES },
      1,
      "with RuntimeClass c, it selects another platform" },
    { "but not for a named node", POD(ON("windows") "nodeName: a,"), { LINUXES }, 0, "0 errors" },
    { "which no scheduler places",
      POD("nodeName: a,"),
      { GUESS },
      0,
      "no OS is assumed, as it has a nodeName" },
    { "a DaemonSet that selects none gets a note",
      CONTROLLER("DaemonSet", "name: d", ON("windows")),
      { LINUXES },
      0,
      "note: DaemonSet d: it selects none of the cluster's platforms" },
    { "which --fix makes of one that is refused",
      CONTROLLER("DaemonSet", "name: d", FOR_WINDOWS),
      { LINUXES, "--fix" },
      0,
      "so it makes no pods" },
    { "a DaemonSet's class selects an architecture",
      CONTROLLER("DaemonSet", "name: d", ON("linux") "runtimeClassName: c,")
          CLASS_FOR("kubernetes.io/arch: arm64"),
      { LINUXES },
      1,
      "spec.nodeSelector:\n    kubernetes.io/arch: arm64\n" },

    { "nodes may come last",
      POD(FOR_WINDOWS) NODE("a", "linux", "arm64"),
      { "--platforms=nodes" },
      1,
      "Pod p: linux/arm64 nodes cannot run it" },
    { "they are one entry among others",
      POD(FOR_WINDOWS) NODE("a", "linux", "amd64"),
      { "--platforms=nodes,linux/arm64" },
      1,
      "Pod p: linux/amd64 and linux/arm64 nodes cannot run it" },
    { "they may lack the default OS, whose group may be at zero",
      POD("") NODE("a", "linux", "arm"),
      { "--platforms=nodes", "--default-os=windows" },
      0,
      "0 errors" },
    { "and settle a note too",
      POD_OF("a/nanoserver", "") NODE("a", "linux", "arm64"),
      { "--platforms=nodes" },
      0,
      "by its name a/nanoserver is a Windows image" },

    { "a Namespace that comes later takes back the guess",
      POD_WITH("namespace: a", "") NAMESPACE("a", "openshift.io", "pool=w"),
      { GUESS },
      0,
      "its Namespace a has the annotation openshift.io/node-selector: pool=w" },
    { "so does one beside a workload that names none",
      NAMESPACE("a", "scheduler.alpha.kubernetes.io", "pool=w") POD(""),
      { GUESS },
      0,
      "beside it, the Namespace a" },
    { "nothing is written against its selector",
      NAMESPACE("a", "openshift.io", "b=c, kubernetes.io/os = linux") POD(FOR_WINDOWS),
      { "--fix" },
      1,
      "1 error, 0 warnings.\n" },
    { "though the same value is",
      NAMESPACE("a", "openshift.io", "kubernetes.io/os=windows") POD(FOR_WINDOWS),
      { "--fix" },
      0,
      "1 fixed" },
    { "one that selects a platform is told where there is no finding",
      NAMESPACE("a", "openshift.io", "kubernetes.io/os=windows") POD(""),
      { LINUXES },
      0,
      "note: Pod p: beside it" },
    { "but not another's",
      NAMESPACE("a", "openshift.io", "pool=w") POD_WITH("namespace: b", ""),
      { GUESS },
      1,
      "assumed from --default-os" },
    { "nor an empty selector",
      NAMESPACE("a", "openshift.io", "") POD(""),
      { GUESS },
      1,
      "1 error" },

    { "a pod's architecture label selects nothing",
      POD_WITH("labels: {kubernetes.io/arch: arm64}", ON("linux")),
      { ANY },
      0,
      "metadata.labels has kubernetes.io/arch, which selects nothing there" },
    { "which is no news where it is selected too",
      POD_WITH("labels: {kubernetes.io/arch: arm64}", "nodeSelector: {kubernetes.io/arch: arm64},"),
      { "--platforms=linux/arm64" },
      0,
      "" },
    { "each architecture that the library knows is a node's",
      POD("nodeSelector: {kubernetes.io/os: linux, kubernetes.io/arch: mips64},"),
      { ANY },
      0,
      "" },
    { "hostProcess: false runs on one build",
      POD_OF("servercore:ltsc2019",
             ON("windows") "securityContext: {windowsOptions: {hostProcess: false}},"),
      { ANY },
      0,
      "no build is selected" },
    { "a value that reads InPlaceOnly is no policy",
      OBJECT("Rollout", "name: r",
             "apiVersion: argoproj.io/v1alpha1\nspec: {a: InPlaceOnly, template: {" SPEC("") "}}"),
      { GUESS, "--fix" },
      0,
      "1 fixed" },
    { "an overridden architecture stops --fix",
      POD("nodeSelector: {kubernetes.io/arch: arm64}, nodeSelector: {a: b},"),
      { LINUXES },
      0,
      "is written twice" },
    { "places can be left out", POD(""), { "--no-places" }, 0, "\nwarning: Pod p" },
};

START_TEST(reports)
{
    const struct run *run = RUN(NULL, "check", write_file("a.yaml", rows[_i].input),
                                rows[_i].flags[0], rows[_i].flags[1]);
    if (rows[_i].words[0])
        assert_contains(rows[_i].name, formatted("\n%s", run->out), rows[_i].words);
    else
        assert_same(rows[_i].name, run->out, "1 workload checked: 0 errors, 0 warnings.\n");
    assert_number(rows[_i].name, run->status, rows[_i].status);
}
END_TEST

START_TEST(json_has_each_workloads_platforms_and_each_build)
{
    const char *input =
        POD(ON("windows")) POD(ON("linux")) POD("nodeSelector: {kubernetes.io/arch: s390x},");
    assert_same(
        "with the list",
        each_workload(CHECK_JSON(input, "--platforms=linux/arm64,windows/amd64", "-"), "platforms"),
        requoted(
            "['windows/amd64:10.0.17763','windows/amd64:10.0.20348','windows/amd64:10.0.25398',"
            "'windows/amd64:10.0.26100'] ['linux/arm64'] []"));
    assert_same(
        "with none, another that it selects is no fault",
        each_workload(
            CHECK_JSON(POD(ON("linux")) POD(
                           "nodeSelector: {kubernetes.io/os: linux, kubernetes.io/arch: s390x},"),
                       "-"),
            "platforms"),
        requoted("['linux/amd64','linux/arm64'] ['linux/s390x']"));
}
END_TEST

static const struct {
    const char *arguments[3];
    const char *input;
    const char *message;
} refusals[] = {
    { { "check", "--platforms=linux/aarch64" },
      "",
      "\"linux/aarch64\" is no platform: write linux/arm64" },
    { { "check", "--platforms=" }, "", "the list is empty" },
    { { "pin", LINUXES, "--default-os=windows" },
      "",
      "the default OS is windows, and none of the" },
    { { "pin", "--platforms=nodes" }, "", "the input has no Node" },
    { { "check", "--arch=amd64" }, "", "unknown flag --arch" },
    { { "pin", "--arch=amd64" }, "", "unknown flag --arch" },
    { { "check" }, POD("nodeName: {a: b},"), "spec.nodeName: expected a string" },
    { { "filter", LINUXES }, "", "unknown flag --platforms" },
    { { "check", "--platforms=nodes" }, POD(""), "the input has no Node" },
    { { "check", "--platforms=nodes" }, "a: [", "no Node is in the part of the input that can be" },
    { { "check", "--platforms=nodes" },
      POD("") NODE("odd", "linux", "''"),
      "left out the node odd" },
    { { "check", "--platforms=nodes" },
      POD("") NODE("1", "linux", "arm"),
      "metadata.name: expected a string" },
};

START_TEST(refuses)
{
    const char *const *words = refusals[_i].arguments;
    const struct run *run = RUN(refusals[_i].input, words[0], "-", words[1], words[2]);
    assert_contains(words[1], run->err, refusals[_i].message);
    assert_number(run->err, run->status, 2);
}
END_TEST

START_TEST(a_list_of_nodes_that_may_be_partial_gives_a_report_and_no_fix)
{
    write_file("a.yaml", BLOCK_POD);
    write_file("nodes.yaml", NODE("a", "linux", "arm64") NODE("b", "windows", "amd64") "---\na: [");
    const struct run *run = RUN(NULL, "check", "--platforms=nodes", "--fix", ".");
    assert_contains("the cause", run->err, "fixed nothing, as what cannot be read may hold Nodes");
    assert_contains("the report", run->out, "[os-not-scheduled]");
    assert_same("the file", lasting(read_file("a.yaml", NULL)), BLOCK_POD);
}
END_TEST

#define CUSTOM(group, kind) OBJECT(kind, "name: a", "apiVersion: " group "/v2\nspec: {}")

START_TEST(kinds_that_make_pods_get_lines_of_their_own)
{
    const char *input = CUSTOM("helm.toolkit.fluxcd.io", "HelmRelease")
        CUSTOM("helm.toolkit.fluxcd.io", "HelmRelease") CUSTOM("kafka.strimzi.io", "Kafka")
            CUSTOM("postgresql.cnpg.io", "Cluster") CUSTOM("cluster.x-k8s.io", "Cluster")
                POD(ON("linux"));
    const char *out = RUN(input, "check", "-")->out;
    assert_contains("the rest", out, "Kinds passed over: 1 Cluster.\n");
    assert_contains("Flux", out, "error: 2 HelmReleases (a and a): not judged");
    assert_contains("operators", out, "\nNot checked: 1 Kafka, 1 Cluster, from which an operator");

    const struct run *run = CHECK_JSON(input, "-");
    assert_json("JSON", member_at(tree_of(run->out), "pod_making_kinds"),
                "{'HelmRelease':2,'Kafka':1,'Cluster':1}");
    assert_json("as before", member_at(tree_of(run->out), "other_kinds"),
                "{'HelmRelease':2,'Kafka':1,'Cluster':2}");
    assert_contains("beside JSON", run->err, "1 Kafka");
    assert_contains("pin", RUN(input, "pin")->err, "2 HelmRelease");
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, reports, rows);
    tcase_add_test(tests, json_has_each_workloads_platforms_and_each_build);
    ADD_ROWS(tests, refuses, refusals);
    tcase_add_test(tests, a_list_of_nodes_that_may_be_partial_gives_a_report_and_no_fix);
    tcase_add_test(tests, kinds_that_make_pods_get_lines_of_their_own);
}
