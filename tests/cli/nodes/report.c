#include "support/program.h"
#include "support/suite.h"
#include "support/test_strings.h"

#define NODE(labels, info) \
    "---\nkind: Node\nmetadata: {name: a, labels: {" labels "}}\nstatus: {nodeInfo: {" info "}}\n"
#define LABELS(os) "kubernetes.io/os: " os ", kubernetes.io/arch: amd64,"
#define INFO(os) "operatingSystem: " os ", architecture: amd64,"
#define LINUX(image) NODE(LABELS("linux"), INFO("linux") "osImage: '" image "'")
#define BUILD(build) "node.kubernetes.io/windows-build: " build
#define WINDOWS(labels, info) NODE(LABELS("windows") " " labels, INFO("windows") " " info)

static json_t *first_node(const struct run *run)
{
    assert_same("complaints", run->err, "");
    return json_array_get(member_at(tree_of(run->out), "nodes"), 0);
}

static const char *string_at(json_t *node, const char *key)
{
    ck_assert_msg(member_at(node, key), "there is no %s", key);
    return json_string_value(member_at(node, key));
}

static const struct {
    const char *input;
    const char *distribution;
    const char *version;
} images[] = {
    { LINUX("Garden Linux 934.8"), "gardenlinux", "934.8" },
    { LINUX("Ubuntu 22.04.5 LTS"), "ubuntu", "22.04.5" },
    { LINUX("Talos (v1.6.7)"), "talos", "1.6.7" },
    { LINUX("K3s v1.30.3+k3s1"), "k3s", "1.30.3+k3s1" },
    { LINUX("Bottlerocket (EKS Auto, Standard) 2025.7.18 (aws-k8s-1.32)"), "bottlerocket",
      "2025.7.18" },
    { LINUX("Red Hat Enterprise Linux CoreOS 47.83.202106032343-0 (Ootpa)"), "rhcos",
      "47.83.202106032343-0" },
    { LINUX("Red Hat Enterprise Linux 9.6 (Plow)"), "rhel", "9.6" },
    { LINUX("Container-Optimized OS from Google"), "cos", NULL },
    { LINUX("Ubuntufied vintage [3.1]"), NULL, "3.1" },
    { LINUX(""), NULL, NULL },
    { WINDOWS("", "osImage: Windows Server 2022 Datacenter, kernelVersion: 10.0.20348.2700"),
      "windows", "10.0.20348" },
    { WINDOWS(BUILD("10.0.17763"), "osImage: Windows Server Datacenter"), "windows", "10.0.17763" },
    { WINDOWS("", "osImage: Windows Server 2025 Standard"), "windows", "10.0.26100" },
    { WINDOWS("", "osImage: 'Microsoft Windows [Version 10.0.14393]'"), "windows", "10.0.14393" },
};

START_TEST(the_image_gives_distribution_and_version)
{
    json_t *node = first_node(RUN(images[_i].input, "nodes", "-o", "json", "-"));
    assert_same(images[_i].input, string_at(node, "distribution"), images[_i].distribution);
    assert_same(images[_i].input, string_at(node, "version"), images[_i].version);
}
END_TEST

static const struct {
    const char *input;
    const char *problem;
} labels[] = {
    { NODE(LABELS("linux"), INFO("Linux")), NULL },
    { NODE(LABELS("linux"), ""), NULL },
    { NODE("kubernetes.io/arch: amd64", INFO("linux")), "kubernetes.io/os is missing" },
    { NODE("kubernetes.io/os: linux", INFO("linux")), "kubernetes.io/arch is missing" },
    { NODE(LABELS("windows"), INFO("linux")), "nodeInfo.operatingSystem says linux" },
    { NODE(LABELS("linux") "beta.kubernetes.io/arch: arm64", INFO("linux")),
      "nodeInfo.architecture says amd64" },
    { WINDOWS(BUILD("10.0.20348"), "kernelVersion: 10.0.20348.2700"), NULL },
    { WINDOWS("", "kernelVersion: 10.0.20348.2700"), "windows-build is missing" },
    { WINDOWS(BUILD("10.0.2034"), "kernelVersion: 10.0.20348.2700"), "says 10.0.20348" },
};

START_TEST(a_wrong_or_missing_label_is_a_problem)
{
    const char *input = labels[_i].input, *problem = labels[_i].problem;
    const struct run *run = RUN(input, "nodes", "-o", "json", "-");
    json_t *problems = member_at(first_node(run), "problems");
    assert_number(input, json_array_size(problems), problem != NULL);
    assert_number(input, run->status, problem != NULL);
    if (problem)
        assert_contains(input, dump_of(problems), problem);
}
END_TEST

#define GARDEN(version) LINUX("Garden Linux " version)
#define MACHINE(labels)                                                             \
    "---\nkind: Machine\nmetadata: {name: m, namespace: s, labels: {" labels "}}\n" \
    "spec: {class: {name: c}}\n"
#define CLASS(namespace, version)                                                                  \
    "---\nkind: MachineClass\nmetadata: {name: c, namespace: " namespace ", labels: "              \
                                                                         "{operatingSystemName: "  \
                                                                         "gardenlinux, "           \
                                                                         "operatingSystemVersion:" \
                                                                         " " version "}}\n"
#define PROFILE(version, more)                                                       \
    "---\nkind: CloudProfile\nspec: {machineImages: [{name: gardenlinux, versions: " \
    "[{version: " version ", " more "}]}]}\n"
#define STAGE(name, time) "{classification: " name ", startTime: " time "T00:00:00Z},"

static const struct row {
    const char *name;
    const char *input;
    const char *version;
    const char *classification;
    const char *note;
} gardens[] = {
    { "the class comes before osImage",
      CLASS("s", "1.2.3_b4") MACHINE("node: a") LINUX("Ubuntu 22"), "1.2.3+b4" },
    { "the node may name its machine",
      NODE(LABELS("linux") "node.gardener.cloud/machine-name: m", "") MACHINE("")
          CLASS("s", "1.2.3") CLASS("other", "9.9.9"),
      "1.2.3" },
    { "a missing class is said", GARDEN("934.8") MACHINE("node: a"), "934.8", NULL,
      "MachineClass s/c is not in the input" },
    { "versions are numbers", GARDEN("934.8") PROFILE("934.08.0", ""), "934.8", "supported" },
    { "and not prefixes", GARDEN("934.1") PROFILE("934.10.0", ""), "934.1", NULL,
      "gardenlinux 934.1 is not in the CloudProfile" },
    { "a namespaced profile is read from its status",
      GARDEN(
          "1.2") "---\nkind: NamespacedCloudProfile\nstatus: {cloudProfileSpec: {machineImages: "
                 "[{name: gardenlinux, versions: [{version: 1.2.0, classification: preview}]}]}}\n",
      "1.2", "preview" },
    { "a build suffix is no other version", GARDEN("1.2") PROFILE("1.2.0+b4", ""), "1.2",
      "supported" },
    { "a date that has passed wins",
      GARDEN("1.2") PROFILE("1.2.0", "classification: supported, "
                                     "expirationDate: 2026-06-01T01:59:59.5+02:00"),
      "1.2", "expired" },
    { "one that has just come does not",
      GARDEN("1.2")
          PROFILE("1.2.0", "classification: deprecated, expirationDate: 2026-06-01T00:00:00Z"),
      "1.2", "deprecated" },
    { "the last stage to have started",
      GARDEN("1.2")
          PROFILE("1.2.0", "lifecycle: [{classification: preview}," STAGE(
                               "deprecated", "2026-01-01") STAGE("expired", "2027-01-01") "]"),
      "1.2", "deprecated" },
    { "no stage has started",
      GARDEN("1.2") PROFILE("1.2.0", "lifecycle: [" STAGE("supported", "2027-01-01") "]"), "1.2",
      "unavailable" },
};

START_TEST(gardener_is_followed)
{
    const struct row *row = &gardens[_i];
    const struct run *run = RUN(row->input, "nodes", "--now", "2026-06-01", "-o", "json", "-");
    json_t *node = first_node(run);
    assert_same(row->name, string_at(node, "distribution"), "gardenlinux");
    assert_same(row->name, string_at(node, "version"), row->version);
    assert_same(row->name, string_at(node, "classification"), row->classification);
    assert_contains(row->name, dump_of(member_at(node, "notes")), row->note ? row->note : "[]");
    assert_number(row->name, run->status,
                  row->classification && strcmp(row->classification, "expired") == 0);
}
END_TEST

START_TEST(text_lists_counts_and_explains)
{
    assert_same(
        "the report",
        RUN(GARDEN("934.8") GARDEN("934.8") WINDOWS("", "kubeletVersion: v1.34.3"), "nodes", "-")
            ->out,
        "NAME   OS        ARCH    DISTRIBUTION   VERSION     KUBELET\n"
        "a      linux     amd64   gardenlinux    934.8       <unknown>\n"
        "a      linux     amd64   gardenlinux    934.8       <unknown>\n"
        "a      windows   amd64   windows        <unknown>   v1.34.3\n"
        "\n"
        "NODES   OS        ARCH    DISTRIBUTION   VERSION\n"
        "2       linux     amd64   gardenlinux    934.8\n"
        "1       windows   amd64   windows        <unknown>\n"
        "\n"
        "a: problem: the label node.kubernetes.io/windows-build is missing\n"
        "As a list: --platforms linux/amd64,windows/amd64:10.0.17763,windows/amd64:10.0.20348,"
        "windows/amd64:10.0.25398,windows/amd64:10.0.26100\n"
        "3 nodes, 1 problem.\n");
}
END_TEST

START_TEST(a_stable_label_comes_before_a_beta_one)
{
    const char *input = NODE(LABELS("linux") "topology.kubernetes.io/zone: new, "
                                             "failure-domain.beta.kubernetes.io/zone: old, "
                                             "beta.kubernetes.io/instance-type: large",
                             "");
    json_t *node = first_node(RUN(input, "nodes", "-o", "json", "-"));
    assert_same("zone", string_at(node, "zone"), "new");
    assert_same("instance type", string_at(node, "instance_type"), "large");
    assert_same("region", string_at(node, "region"), NULL);
    assert_contains("wide", RUN(input, "nodes", "-o", "wide", "-")->out, "large           new");
}
END_TEST

static const struct {
    const char *input;
    const char *flag;
    const char *complaint;
} refusals[] = {
    { "apiVersion: longhorn.io/v1beta2\nkind: Node\n", NULL, "found no node" },
    { GARDEN("1") "---\napiVersion: v1\nkind: node\nstatus: {nodeInfo: {}}", NULL,
      "expected Node" },
    { NODE("kubernetes.io/os: no", ""), NULL, ":3: metadata.labels[\"kubernetes.io/os\"]" },
    { GARDEN("1.1") PROFILE("1.10", ""), NULL, "found 1.1 (quote it)" },
    { GARDEN("1") PROFILE("1.0.0", "expirationDate: soon"), NULL,
      "expirationDate: expected a time" },
    { GARDEN("1"), "--now=2026-02-30", "YYYY-MM-DD" },
    { GARDEN("1"), "--now=01/02/2026", "YYYY-MM-DD" },
};

START_TEST(bad_input_is_named)
{
    const struct run *run = RUN(refusals[_i].input, "nodes", "-", refusals[_i].flag);
    assert_number(run->err, run->status, 2);
    assert_contains(refusals[_i].input, run->err, refusals[_i].complaint);
}
END_TEST

START_TEST(no_nodes_can_be_allowed)
{
    assert_number("status", RUN("kind: NodeList\n", "nodes", "--allow-empty", "-")->status, 0);
}
END_TEST

START_TEST(the_list_is_given_or_held_against_the_nodes)
{
    const char *nodes = WINDOWS(BUILD("10.0.17763"), "") LINUX("") LINUX("");
    assert_contains("list", RUN(nodes, "nodes", "-")->out,
                    "--platforms linux/amd64,windows/amd64:10.0.17763\n3 nodes, 0 problems.\n");
    assert_number(
        "as given",
        RUN(nodes, "nodes", "--platforms", "linux/amd64,windows/amd64:10.0.17763", "-")->status, 0);

    const struct run *run =
        RUN(nodes, "nodes", "--platforms=linux/amd64,windows/amd64:10.0.20348", "-");
    assert_contains("out", run->out,
                    "a: problem: its platform, windows/amd64:10.0.17763, is not in --platforms\n"
                    "3 nodes, 1 problem.\n");
    assert_number("status", run->status, 1);
    assert_contains("unknown", RUN(NODE("", ""), "nodes", "--platforms=linux/amd64", "-")->out,
                    "note: its OS or architecture is unknown");
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, the_image_gives_distribution_and_version, images);
    ADD_ROWS(tests, a_wrong_or_missing_label_is_a_problem, labels);
    ADD_ROWS(tests, gardener_is_followed, gardens);
    tcase_add_test(tests, text_lists_counts_and_explains);
    tcase_add_test(tests, a_stable_label_comes_before_a_beta_one);
    tcase_add_test(tests, the_list_is_given_or_held_against_the_nodes);
    ADD_ROWS(tests, bad_input_is_named, refusals);
    tcase_add_test(tests, no_nodes_can_be_allowed);
}
