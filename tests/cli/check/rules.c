#include "harness.h"

#define UNPINNED "linux windows: warning os-unpinned"
#define SYSCTLS "securityContext: {sysctls: [{name: a, value: b}]},"
#define REQUIRES(expression)                                                     \
    "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: " \
    "{nodeSelectorTerms: [{matchExpressions: [" expression "]}]}}},"
#define CLASS(selector) OBJECT("RuntimeClass", "name: c", "scheduling: {" selector "}")
#define OF_CLASS "runtimeClassName: c,"
#define OWNED(by) "ownerReferences: [{controller: true, " by "}],"
#define IGNORES(rules) "annotations: {osfilter/ignore: '" rules "'},"

static const struct rule_row {
    const char *name;
    const char *input;
    const char *flag;
    const char *verdicts;
    int status;
    const char *words;
} rows[] = {
    { "a selector is enough", POD(ON("linux")), NULL, "linux:", 0 },
    { "spec.os alone is not", POD(FOR_WINDOWS), NULL, "windows: error os-not-scheduled", 1,
      "linux/arm64 nodes refuse it for spec.os.name, and it can be scheduled there; add "
      "'kubernetes.io/os: windows'" },
    { "nor is the pod's label", POD_WITH("labels: {kubernetes.io/os: linux}", ""), NULL,
      "linux: error os-not-scheduled", 1, "metadata.labels" },
    { "sysctls need linux", POD(SYSCTLS), NULL, "linux: error os-not-scheduled", 1, "sysctls" },
    { "affinity confines too",
      POD(FOR_WINDOWS REQUIRES("{key: kubernetes.io/os, operator: NotIn, values: [linux]}")), NULL,
      "windows:", 0 },
    { "a conflict names both fields", POD(FOR_WINDOWS ON("linux")), NULL, ": error os-conflict", 1,
      "spec.os.name rules out linux, and spec.nodeSelector rules out windows" },
    { "saying nothing is a warning", POD(""), NULL, UNPINNED, 0 },
    { "which can fail the run", POD(""), "--fail-on=warning", UNPINNED, 1 },
    { "and is an error with a guess", POD(""), "--default-os=linux",
      "linux windows: error os-unpinned", 1, "add 'kubernetes.io/os: linux' to" },
    { "but not where none is made", POD("nodeSelector: {pool: a},"), "--default-os=linux", UNPINNED,
      0, "it selects on pool, which may mean one (if it does not, give --neutral-label pool)" },
    { "no Windows is assumed on arm64", POD("nodeSelector: {kubernetes.io/arch: arm64},"),
      "--default-os=linux", "linux:", 0 },
    { "a multi-OS image opts out", POD(REQUIRES("{key: kubernetes.io/os, operator: Exists}")),
      "--default-os=linux", "linux windows:", 0 },
    { "the webhook's label silences nothing", POD_WITH("labels: {osfilter/skip: 'true'}", ""), NULL,
      UNPINNED, 0 },

    { "a beta label has a replacement", POD("nodeSelector: {beta.kubernetes.io/os: linux},"), NULL,
      "linux: warning deprecated-label", 0, "use kubernetes.io/os" },
    { "each is reported once",
      POD(ON("linux") REQUIRES("{key: failure-domain.beta.kubernetes.io/zone, operator: Exists},"
                               "{key: failure-domain.beta.kubernetes.io/zone, operator: Exists},"
                               "{key: beta.kubernetes.io/instance-type, operator: Exists}")),
      NULL, "linux: warning deprecated-label warning deprecated-label", 0,
      "use topology.kubernetes.io/zone" },

    { "an architecture has Go's name", POD("nodeSelector: {kubernetes.io/arch: x86_64},"), NULL,
      ": warning unknown-label-value", 0, "write amd64" },
    { "in an exclusion too",
      POD(ON("linux") REQUIRES("{key: kubernetes.io/arch, operator: NotIn, values: [ARM64]}")),
      NULL, "linux: warning unknown-label-value", 0, "write arm64" },
    { "another may stand beside it",
      POD(ON("linux") REQUIRES("{key: kubernetes.io/arch, operator: In, values: [x86_64, amd64]}")),
      NULL, "linux:", 0 },
    { "an unknown one gets an example", POD("nodeSelector: {kubernetes.io/arch: intel},"), NULL,
      ": warning unknown-label-value", 0, "a value such as amd64" },
    { "a build has no revision",
      POD("nodeSelector: {node.kubernetes.io/windows-build: 10.0.17763.1158},"), NULL,
      ": warning unknown-label-value", 0, "write 10.0.17763\"" },
    { "a build that is selected needs no note",
      OBJECT("Pod", "",
             "spec: {nodeSelector: {node.kubernetes.io/windows-build: 10.0.17763}, containers: "
             "[{image: 'a:ltsc2019'}]}"),
      NULL, "windows:", 0, "\"notes\":[]" },
    { "nor does a Linux image that speaks of Windows",
      OBJECT("Pod", "", "spec: {" ON("linux") " containers: [{image: windows-operator}]}"), NULL,
      "linux:", 0, "\"notes\":[]" },
    { "Windows has two stop signals",
      POD(FOR_WINDOWS ON("windows") "initContainers: [{lifecycle: {stopSignal: SIGTERM}}, "
                                    "{lifecycle: {stopSignal: SIGUSR1}}],"),
      NULL, "windows:", 0,
      "\"notes\":[\"where the feature gate ContainerStopSignals is on, the API server refuses "
      "SIGUSR1 as spec.initContainers[1]" },
    { "and any needs spec.os",
      POD(ON("linux") "initContainers: [{lifecycle: {stopSignal: SIGTERM}}],"), NULL, "linux:", 0,
      "it needs spec.os.name" },
    { "pod-level resources may be on an older Windows kubelet",
      POD("resources: {limits: {cpu: '1'}}, nodeSelector: {pool: a},"), NULL,
      "linux: error os-not-scheduled", 1,
      "for spec.resources, and it can be scheduled there; no OS is assumed" },
    { "a label that is written twice",
      POD("nodeSelector: {kubernetes.io/os: windows, kubernetes.io/os: linux},"), NULL, "linux:", 0,
      "is written twice" },

    { "a mis-cased key is a note", POD("nodeSelector: {Kubernetes.io/OS: Windows},"), NULL,
      UNPINNED, 0, "has Kubernetes.io/OS, but label keys are case-sensitive" },
    { "a mis-cased value is explained", POD(ON("Windows")), NULL, ": error os-conflict", 1,
      "case-sensitive: write windows" },
    { "so is a mis-cased field", POD("nodeselector: {kubernetes.io/os: linux},"), NULL, UNPINNED, 0,
      "write nodeSelector" },
    { "and a misplaced one", OBJECT("Job", "", "spec: {" ON("linux") " template: {" SPEC("") "}}"),
      NULL, UNPINNED, 0, "move it to spec.template.spec" },
    { "in a container too", OBJECT("Pod", "", "spec: {containers: [{" ON("windows") " image: a}]}"),
      NULL, UNPINNED, 0, "the nodeSelector near line 4 has no effect" },
    { "and misplaced affinity", POD("nodeAffinity: {},"), NULL, UNPINNED, 0,
      "move it to spec.affinity" },
    { "but not the bare word", POD("hostname: nodeSelector, nodeSelector: null,"), NULL, UNPINNED,
      0, "\"notes\":[]" },
    { "a static pod is never scheduled", POD_WITH(OWNED("kind: Node, name: a"), ""),
      "--fail-on=warning", "linux windows:", 0 },
    { "a placeholder is no conflict", POD(ON("'${OS}'")), NULL, ":", 0, "render the template" },

    { "a flag silences a rule", POD(FOR_WINDOWS), "--ignore=os-not-scheduled", "windows:", 0 },
    { "and no other", POD(FOR_WINDOWS), "--ignore=os-unpinned", "windows: error os-not-scheduled",
      1 },
    { "the annotation takes a list",
      POD_WITH(IGNORES("deprecated-label, os-unpinned"),
               "nodeSelector: {beta.kubernetes.io/arch: amd64},"),
      NULL, "linux windows:", 0 },
    { "it may stand on the template",
      OBJECT("Job", "", "spec: {template: {metadata: {" IGNORES("os-unpinned") "}, " SPEC("") "}}"),
      NULL, "linux windows:", 0 },
    { "an unknown name in it is a note", POD_WITH(IGNORES("true"), ""), NULL, UNPINNED, 0,
      "which is no rule" },

    { "a later RuntimeClass is merged", POD(FOR_WINDOWS OF_CLASS) CLASS(ON("windows")), NULL,
      "windows:", 0 },
    { "it can contradict spec.os", CLASS(ON("linux")) POD(FOR_WINDOWS OF_CLASS), NULL,
      ": error os-conflict", 1, "RuntimeClass c" },
    { "or the selector", CLASS(ON("linux")) POD(ON("windows") OF_CLASS), NULL,
      ": error os-conflict", 1, "differ on kubernetes.io/os" },
    { "one that names no OS pins nothing", CLASS("nodeSelector: {a: b}") POD(OF_CLASS),
      "--default-os=linux", UNPINNED, 0 },
    { "hostProcess outlasts the merge",
      CLASS("nodeSelector: {a: b}")
          OBJECT("Pod", "",
                 "spec: {" OF_CLASS " containers: [{image: a, "
                 "securityContext: {windowsOptions: {hostProcess: y}}}]}"),
      "--default-os=linux", "linux windows: error os-unpinned", 1, "kubernetes.io/os: windows" },
    { "two that agree are one", CLASS(ON("linux")) POD(OF_CLASS) CLASS(ON("linux")), NULL,
      "linux:", 0 },
    { "two that differ are a note",
      CLASS(ON("windows")) POD(ON("windows") OF_CLASS) CLASS(ON("linux")), NULL, "windows:", 0,
      "RuntimeClasses named c with different selectors" },
    { "a missing one is a note", POD(OF_CLASS), "--fail-on=warning", "linux windows:", 0,
      "RuntimeClass c is not in the input" },

    { "a dump is reported at the top owner",
      POD_WITH(OWNED("kind: ReplicaSet, name: r, uid: u2"), "")
          CONTROLLER("ReplicaSet", "name: r, uid: u2, " OWNED("kind: Deployment, name: d, uid: u1"),
                     "") CONTROLLER("Deployment", "name: d", ON("linux")),
      NULL, "linux:", 0, "\"owned\":2" },
    { "a namesake with another uid is no owner",
      POD_WITH(OWNED("kind: Job, name: j, uid: old"), "")
          CONTROLLER("Job", "name: j, uid: new", ON("linux")),
      NULL, UNPINNED "; linux:", 0 },
    { "nor is one in another namespace",
      POD_WITH("namespace: a, " OWNED("kind: Job, name: j"), "")
          CONTROLLER("Job", "name: j, namespace: b", ON("linux")),
      NULL, UNPINNED "; linux:", 0 },
    { "a cycle of owners hides nothing", POD_WITH(OWNED("kind: Pod, name: p"), ""), NULL, UNPINNED,
      0 },
};

START_TEST(each_rule_holds)
{
    const struct rule_row *row = &rows[_i];
    const struct run *run = CHECK_JSON(row->input, "-", row->flag);
    assert_same(row->name, run->err, "");
    assert_same(row->name, verdicts_of(run), row->verdicts);
    assert_number(row->name, run->status, row->status);
    if (row->words)
        assert_contains(row->name, run->out, row->words);
}
END_TEST

static const struct {
    const char *input;
    const char *path;
} kinds[] = {
    { POD(FOR_WINDOWS), "spec" },
    { OBJECT("PodTemplate", "", "template: {" SPEC(FOR_WINDOWS) "}"), "template.spec" },
    { CONTROLLER("Deployment", "", FOR_WINDOWS), "spec.template.spec" },
    { CONTROLLER("ReplicaSet", "", FOR_WINDOWS), "spec.template.spec" },
    { CONTROLLER("ReplicationController", "", FOR_WINDOWS), "spec.template.spec" },
    { CONTROLLER("StatefulSet", "", FOR_WINDOWS), "spec.template.spec" },
    { CONTROLLER("DaemonSet", "", FOR_WINDOWS), "spec.template.spec" },
    { CONTROLLER("Job", "", FOR_WINDOWS), "spec.template.spec" },
    { CONTROLLER("Rollout", "", FOR_WINDOWS), "spec.template.spec" },
    { OBJECT("CronJob", "", "spec: {jobTemplate: {spec: {template: {" SPEC(FOR_WINDOWS) "}}}}"),
      "spec.jobTemplate.spec.template.spec" },
};

START_TEST(each_kind_is_found_and_told_where_to_add)
{
    const struct run *run = CHECK_JSON(kinds[_i].input, "-");
    assert_same(kinds[_i].input, verdicts_of(run), "windows: error os-not-scheduled");
    assert_contains(kinds[_i].input, run->out, formatted(" to %s.nodeSelector", kinds[_i].path));
}
END_TEST

START_TEST(os_invalid_agrees_with_the_api_server)
{
    char *cases = lasting(read_file(DATA_DIR "/cases/apiserver.jsonl", NULL));
    size_t count = 0;
    for (char *line; (line = strsep(&cases, "\n")) && line[0]; count++) {
        json_t *recorded = tree_of(line);
        const char *id = json_string_value(member_at(recorded, "id"));
        const char *refusal = json_string_value(member_at(recorded, "refused"));
        const struct run *run = CHECK_JSON(dump_of(member_at(recorded, "pod")), "-");
        assert_number(id, strstr(verdicts_of(run), "error os-invalid") != NULL, refusal != NULL);
        if (refusal)
            assert_contains(id, run->out, formatted("%.*s", (int)strcspn(refusal, ":"), refusal));
    }
    ck_assert_uint_gt(count, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, each_rule_holds, rows);
    ADD_ROWS(tests, each_kind_is_found_and_told_where_to_add, kinds);
    tcase_add_test(tests, os_invalid_agrees_with_the_api_server);
}
