/* What `osfilter pods` prints, and what it does with bad input. */
#include <string.h>

#include "objects.h"
#include "support/files.h"
#include "support/program.h"
#include "support/suite.h"
#include "support/test_strings.h"

/* clang-format off */
static const char *const cluster = NODES
    NAMED_POD("bare", "", ON("lin"), RUNNING)
    NAMED_POD("web-a", OF_DEPLOYMENT, ON("lin"), RUNNING)
    NAMED_POD("fine", "", ON("lin") SELECTS("linux"), RUNNING)
    NAMED_POD("arm", "", "nodeSelector: {kubernetes.io/os: linux, kubernetes.io/arch: arm64}", "")
    NAMED_POD("web-b", OF_DEPLOYMENT, ON("win"), NO_MATCH);
/* clang-format on */

START_TEST(text_groups_pods_by_owner_worst_first)
{
    const struct run *run = RUN(cluster, "pods", "-");
    assert_same("out", run->out,
                "5 pods and 2 nodes read: 1 misplaced, 1 unplaceable, 2 unpinned, 1 ok.\n"
                "\n"
                "Deployment shop/web\n"
                "  misplaced: web-b on win\n"
                "    its image is not built for its node's platform (the node is windows/amd64 "
                "10.0.20348) [ImagePlatformMismatch]\n"
                "    the kubelet says of container app: ErrImagePull: no match for platform in "
                "manifest: not found\n"
                "  unpinned: web-a on lin\n"
                "    for its replacement: windows/amd64:10.0.20348 may not run it, and it has no "
                "OS selector [os-unpinned]\n"
                "  add to spec.template.spec:\n"
                "    nodeSelector:\n"
                "      kubernetes.io/os: linux\n"
                "\n"
                "Pod shop/arm\n"
                "  unplaceable: arm\n"
                "    linux/amd64 and windows/amd64:10.0.20348 nodes cannot run it, and the cluster "
                "has no others: its nodeSelector or node affinity selects another platform "
                "[no-platform]\n"
                "  change what it asks for, or add its platform to the cluster and to the list\n"
                "\n"
                "Pod shop/bare\n"
                "  unpinned: bare on lin\n"
                "    for its replacement: windows/amd64:10.0.20348 may not run it, and it has no "
                "OS selector [os-unpinned]\n"
                "  add to spec:\n"
                "    nodeSelector:\n"
                "      kubernetes.io/os: linux\n"
                "  then delete the pod and create it again, since its selector cannot change\n");
    assert_same("err", run->err,
                "osfilter: with --images=false, what the images are built for was not judged\n");
    assert_number("status", run->status, 1);
}
END_TEST

START_TEST(one_pod_is_explained)
{
    const struct run *run = RUN(cluster, "pods", "--default-os=linux", "--pod", "web-b", "-");
    assert_same("out", run->out,
                "misplaced [ImagePlatformMismatch]: its image is not built for its node's platform "
                "(the node is windows/amd64 10.0.20348)\n"
                "  the kubelet says of container app: ErrImagePull: no match for platform in "
                "manifest: not found\n"
                "\n"
                "What to do:\n"
                "  add to spec.template.spec:\n"
                "    nodeSelector:\n"
                "      kubernetes.io/os: linux\n"
                "\n"
                "Pod:       shop/web-b\n"
                "Owner:     Deployment/web\n"
                "Node:      win, which is windows/amd64 10.0.20348\n"
                "States:    nothing that rules out linux or windows\n"
                "Images:    app: app, not read under --images=false\n"
                "Listed:    may fit linux/amd64\n"
                "           fails on windows/amd64:10.0.20348\n"
                "\n"
                "PLATFORM                   NODES   FITS   REASON\n"
                "linux/amd64                1       yes    Fits\n"
                "windows/amd64 10.0.20348   1       no     AssumedOSMismatch\n"
                "Images were not read, so this leaves out what they are built for.\n");

    run = RUN(cluster, "pods", "--pod", "shop/fine", "-");
    assert_number("the other pods do not count", run->status, 0);
    assert_contains("states", run->out,
                    "spec.nodeSelector: kubernetes.io/os=linux\n           not windows, because of "
                    "spec.nodeSelector\n");
    assert_same("json", RUN(cluster, "pods", "--pod", "fine", "-o", "json", "-")->out,
                "{\"pods\": [\n  {\"namespace\": \"shop\", \"name\": \"fine\", \"owner\": null, "
                "\"node\": \"lin\", "
                "\"state\": \"ok\", \"reason\": null, \"message\": null}\n]}\n");
}
END_TEST

static const struct {
    const char *name;
    const char *input;
    const char *words;
    const char *flag;
} advice[] = {
    /* clang-format off */
    { "what it states decides", NODES WEB("a", ON("lin") FOR("windows"), ""), "kubernetes.io/os: windows\n" },
    { "a pod that runs outweighs the guess", NODES WEB("a", ON("win"), RUNNING), "kubernetes.io/os: windows\n", "--default-os=linux" },
    { "the guess", WEB("a", "", ""), "kubernetes.io/os: linux\n", "--default-os=linux" },
    { "nothing to go by", WEB("a", "nodeSelector: {pool: a}", ""), "spec.nodeSelector:\n    kubernetes.io/os: <linux or windows>\n" },
    { "pods on both", NODES WEB("a", ON("win"), RUNNING) WEB("b", ON("lin"), RUNNING), "{key: kubernetes.io/os, operator: Exists}" },
    { "the OS is selected, and the image still fails", NODES WEB("a", ON("lin") SELECTS("linux"), NO_MATCH), "\n  build its image for" },
    { "the OS may not be the cause", NODES WEB("a", ON("lin"), NO_MATCH), "if the OS is right, build its image" },
    { "with no Windows node it is the architecture", LINUX_NODE ARM_NODE WEB("a", ON("arm"), NO_MATCH),
      "build its image for linux/arm64, or keep it off those nodes:\n  add to spec.template.spec:\n    nodeSelector:\n"
      "      kubernetes.io/arch: amd64\n\n" },
    { "a wrong architecture shows that the OS is right", NODES ARM_NODE WEB("a", ON("arm"), CRASHING("Error", "exec /a: exec format error")),
      "kubernetes.io/os: linux\n      kubernetes.io/arch: amd64\n\n" },
    { "and so never sends it to the other", WINDOWS_NODE ARM_NODE WEB("a", ON("arm"), CRASHING("Error", "exec /a: exec format error")), "  build its image for linux/arm64\n\n" },
    { "an earlier template's pods show the OS", NODES WEB("a", "", "") NAMED_POD("b", OWNER("ReplicaSet", "web-old") "labels: {pod-template-hash: old}", ON("win") SELECTS("windows"), RUNNING),
      "kubernetes.io/os: windows\n" },
    { "with no other architecture nothing is selected", ARM_NODE WEB("a", ON("arm"), NO_MATCH), "  build its image for linux/arm64\n\n" },
    { "nor where the pod selects that one", LINUX_NODE ARM_NODE WEB("a", ON("arm") "nodeSelector: {kubernetes.io/arch: arm64}", NO_MATCH), "  build its image for linux/arm64\n\n" },
    { "a sibling shows that the OS is right", NODES ARM_NODE WEB("a", ON("arm"), NO_MATCH) WEB("b", ON("lin"), RUNNING), "kubernetes.io/arch: amd64\n" },
    { "nothing is selected where it fails too", LINUX_NODE ARM_NODE WEB("a", ON("arm"), NO_MATCH) WEB("b", ON("lin"), NO_MATCH), "not found\n  it fails on every platform where it was tried" },
    { "a build is excluded, and never selected",
      NODES NODE("old", "windows", "node.kubernetes.io/windows-build: 10.0.17763") WEB("a", ON("old") SELECTS("windows"), CRASHING("StartError", "0xc0370101")),
      "{key: node.kubernetes.io/windows-build, operator: NotIn, values: [10.0.17763]}" },
    { "an image of the other OS", NODES WEB("a", ON("lin"), WAITING("ErrImagePull", "failed to extract layer: link /Files/Program Files/x")), "kubernetes.io/os: windows\n\n" },
    { "no selector mends an old processor", NODES WEB("a", ON("lin"), CRASHING("Error", "Fatal glibc error: CPU does not support x86-64-v3")), "x86-64-v3\n  use an image that is built for older" },
    { "nor a kernel's page size", NODES WEB("a", ON("lin"), CRASHING("Error", "<jemalloc>: Unsupported system page size")), "has 4 KiB pages\n\n" },
    { "nor a nodeName that was written", NODES POD("", ON("lin") FOR("windows"), ""), "]\n  its spec.nodeName puts it on that node: name one that it fits\n\n" },
    { "as the managed fields show", NODES POD("managedFields: [{fieldsV1: {'f:spec': {'f:nodeName': {}}}}]", ON("win"), NO_MATCH), "or use an image that is built for windows/amd64 10.0.20348\n\n" },
    { "or what was applied", NODES POD("annotations: {a: '{\"nodeName\":\"win\"}'}", ON("win"), NO_MATCH), "its spec.nodeName puts it" },
    { "which a bare pod may not show", NODES POD("", ON("lin") FOR("windows"), "conditions: [{type: PodScheduled}]"), "os: windows\n  and remove spec.nodeName, if" },
    { "a pod that the webhook holds is named", LINUX_NODE ARM_NODE POD(KEPT_OFF_ARM_BY_WEBHOOK, SELECTS("linux") OFF_ARM, UNSCHEDULABLE("0/2")), "by the webhook:\n  Pod shop/p\n" },
    { "so is one that fails for another cause", LINUX_NODE POD("", ON("lin"), REJECTED("Evicted", "")), "1 ok; 1 not running, with no sign that the platform is why." },
    { "or waits for a node", LINUX_NODE POD("", "nodeSelector: {kubernetes.io/arch: arm64}", ""), "; 1 waiting for a node of a listed platform.", "--platforms=nodes,linux/arm64" },
    { "or has a note", LINUX_NODE POD("", ON("lin"), RUNNING "ephemeralContainerStatuses: [{" STATE("state", "waiting", "ErrImagePull", "no match for platform in manifest") "}]"),
      "With an ephemeral container for another platform:\n  Pod shop/p on lin\n" },
    { "an OS that no node has", LINUX_NODE WEB("a", ON("lin") FOR("windows"), ""), "no node fits that, so it will be Pending" },
    { "with one OS in the list none is selected", LINUX_NODE ARM_NODE WEB("a", ON("arm"), NO_MATCH), "nodeSelector:\n      kubernetes.io/arch: amd64\n\n", "--platforms=nodes" },
    { "no listed platform", NODES WEB("a", ON("win") SELECTS("windows"), RUNNING), "[no-platform]\n  change what it asks for, or add its platform", "--platforms=linux/amd64" },
    { "cordoned nodes", CORDONED_NODE("win", "windows") WEB("a", SELECTS("windows"), ""), "  uncordon one of them" },
    { "the way to opt out", ARM_NODE POD(KEPT_OFF_ARM_BY_WEBHOOK, OFF_ARM, ""), "the pod label osfilter/skip" },
    { "even where some node fits", LINUX_NODE ARM_NODE POD(KEPT_OFF_ARM_BY_WEBHOOK, SELECTS("linux") OFF_ARM, UNSCHEDULABLE("0/2")), "the pod label osfilter/skip", "--pod=p" },
    { "bound against its selector", NODES WEB("a", ON("win") SELECTS("linux"), ""), "check the node's labels" },
    { "fields that disagree", NODES WEB("a", FOR("linux") SELECTS("windows"), ""), "[os-conflict]\n  change one of the fields" },
    { "an OS with no name", NODES WEB("a", FOR(""), ""), "it asks for \"\"" },
    { "an OS in the wrong case is named", NODES WEB("a", SELECTS("Linux"), ""), "it asks for \"Linux\"" },
    { "and corrected", NODES WEB("a", SELECTS("Linux"), ""), "linux or windows, in lower case" },
    { "a failed pull with no cause", NODES WEB("a", ON("win"), WAITING("ImagePullBackOff", "Back-off")), "(a run without --images=false would tell)", "--pod=a" },
    { "a Rollout", POD(OWNER("ReplicaSet", "web-5d9") "labels: {rollouts-pod-template-hash: 5d9}", "", ""), "Rollout shop/web\n" },
    { "a class's selector is not the DaemonSet's", NODES POD(OWNER("DaemonSet", "ds"), SELECTS("windows") MADE_FOR("lin"), ""), "DaemonSet's own template" },
    { "so the template gets the pods' OS", NODES DAEMON_SET("") POD(OWNER("DaemonSet", "ds"), SELECTS("windows") MADE_FOR("lin"), ""), "kubernetes.io/os: windows\n" },
    { "many pods", WEB("d", "", "") WEB("c", "", "") WEB("b", "", "") WEB("a", "", ""), "unpinned: a, b, c and 1 more\n" },
    { "a Job", POD(OWNER("Job", "j"), "", ""), "delete the Job" },
    { "a CronJob", POD(OWNER("Job", "j"), "", "") "---\n{apiVersion: batch/v1, kind: Job, metadata: {namespace: shop, name: j, " OWNER("CronJob", "nightly") "}}",
      "add to spec.jobTemplate.spec.template.spec:" },
    { "a ReplicaSet of no Deployment", POD(OWNER("ReplicaSet", "web-5d9"), "", ""), "ReplicaSet shop/web-5d9\n" },
    { "the controller among owners", POD("ownerReferences: [{kind: A, name: a}, {kind: B, name: b, controller: true}]", "", ""), "B shop/b\n" },
    { "users' text stays text", NAMED_POD("\"a\\e[2Jb\"", "", ON("x"), WAITING("ErrImagePull", "exec format error\n\n  \n x")), "Pod shop/a\\x1b[2Jb\n" },
    /* clang-format on */
};

START_TEST(the_advice_fits_the_case)
{
    const struct run *run = RUN(advice[_i].input, "pods", "-", advice[_i].flag);
    /* With an empty line at the end, words can say that nothing follows them for that owner. */
    assert_contains(advice[_i].name, formatted("%s\n", run->out), advice[_i].words);
}
END_TEST

static const struct {
    const char *name;
    const char *input;
    const char *start;
    const char *later;
} answers[] = {
    /* clang-format off */
    { "a crash on arm64", LINUX_NODE ARM_NODE POD("", ON("arm"), CRASHING("Error", "exec /a: exec format error")),
      "misplaced [ExecFormatError]: ", "linux/arm64   1       no     ExecFormatError\n" },
    { "a pull that fails", NODES POD("", ON("win"), NO_MATCH), "misplaced [ImagePlatformMismatch]: ", "10.0.20348   1       no " },
    { "other nodes may have that kernel", LINUX_NODE NODE("two", "linux", "") POD("", ON("lin"), CRASHING("Error", "<jemalloc>: Unsupported system page size")),
      "misplaced [PageSizeNotSupported]: ", "no      PageSizeNotSupported\nlinux/amd64   1       maybe " },
    { "out of memory", NODES POD("", ON("lin"), CRASHING("OOMKilled", "")),
      "OOMKilled: container app ran out of memory", "What to do:\n  raise the memory limit of container app" },
    { "and running again", LINUX_NODE POD("", ON("lin"), "phase: Running," CONTAINER("state: {running: {}}," STATE("lastState", "terminated", "OOMKilled", ""))),
      "OOMKilled: ", "it has since restarted" },
    { "beside a crash", LINUX_NODE POD("", ON("lin"), "containerStatuses: [{name: a, " STATE("state", "terminated", "Error", "") "}, {name: b, " STATE("state", "terminated", "OOMKilled", "") "}]"),
      "OOMKilled: container b ", "for another container, its log was not read" },
    { "what is wrong now comes first", NODES POD("", ON("lin") "nodeSelector: {kubernetes.io/arch: amd64}" , CRASHED), "not explained: ", "apart from that, unpinned [os-unpinned]" },
    { "a rejection", LINUX_NODE POD("", ON("lin"), REJECTED("OutOfcpu", "")), "failing: nothing shows", "OutOfcpu" },
    { "a taint", LINUX_NODE POD("", "", UNSCHEDULABLE("untolerated taint")), "not running: nothing shows", "untolerated taint" },
    { "no selector", NODES POD("", ON("lin"), RUNNING), "unpinned [os-unpinned]: ", "10.0.20348   1       maybe   os-unpinned\n" },
    /* clang-format on */
};

START_TEST(the_first_line_is_the_answer)
{
    const char *out = RUN(answers[_i].input, "pods", "--pod=p", "-")->out;
    assert_same(out, formatted("%.*s", (int)strlen(answers[_i].start), out), answers[_i].start);
    assert_contains(answers[_i].name, out, answers[_i].later);
}
END_TEST

START_TEST(a_node_that_is_left_out_is_not_put_down_to_a_flag)
{
    const char *err =
        RUN(LINUX_NODE "---\n{kind: Node, metadata: {name: odd}}\n" POD("", "", ""), "pods", "-")
            ->err;
    assert_contains("err", err, "osfilter: left out the node odd");
}
END_TEST

START_TEST(advice_for_many_owners_is_given_once)
{
    /* clang-format off */
    const char *input =
        NAMED_POD("a", OWNER("StatefulSet", "a"), "", "") NAMED_POD("b", OWNER("Job", "b"), "", "")
        NAMED_POD("c", OWNER("StatefulSet", "c"), "", "") NAMED_POD("d", OWNER("StatefulSet", "d"), "", "");
    /* clang-format on */
#define UNPINNED(kind, name)                                     \
    kind " shop/" name "\n  unpinned: " name                     \
         "\n    windows/amd64 may not run it, and it has no OS " \
         "selector; its OS is assumed from --default-os [os-unpinned]\n"
#define ADD "  add to spec.template.spec:\n    nodeSelector:\n      kubernetes.io/os: linux\n"
    /* clang-format off */
    assert_same("out", RUN(input, "pods", "--default-os=linux", "-")->out,
                "4 pods and 0 nodes read: 0 misplaced, 0 unplaceable, 4 unpinned, 0 ok.\n\n"
                UNPINNED("StatefulSet", "a") UNPINNED("StatefulSet", "c") UNPINNED("StatefulSet", "d")
                "For each of these 3:\n" ADD
                "  then delete any pod that is stuck, since the rollout waits for it\n\n"
                UNPINNED("Job", "b") ADD
                "  then delete the Job and create it again, or edit what made it\n");
    /* clang-format on */
}
END_TEST

static const struct {
    const char *typed;
    const char *words;
} subjects[] = {
    { "deploy/web", "Pod:       shop/web-b, the worst of 1 misplaced, 1 unpinned\n" },
    { "Deployment/web", "shop/web-b, " },
    { "shop/deployments.apps/web", "shop/web-b, " },
    { "rs/web-5d9", "shop/web-b, " },
    { "pod/fine", "Pod:       shop/fine\n" },
    { "cj/nightly", "Pod:       shop/run\n" },
    { "job/web", "Pod:       shop/run\n" },
    { "scaledjob/queue", "Pod:       shop/worker\nOwner:     Job/queue-1\n" },
    { "jobs/web", "Pod:       jobs/web\n" },
};

START_TEST(a_workload_is_named_as_kubectl_names_it)
{
    /* clang-format off */
    write_file("more.yaml", NAMED_POD("run", OWNER("Job", "web"), "", "")
        "---\n{apiVersion: batch/v1, kind: Job, metadata: {namespace: shop, name: web, " OWNER("CronJob", "nightly") "}}\n"
        NAMED_POD("worker", OWNER("Job", "queue-1"), "", "")
        "---\n{apiVersion: batch/v1, kind: Job, metadata: {namespace: shop, name: queue-1, " OWNER("ScaledJob", "queue") "}}\n"
        "---\n{kind: Pod, metadata: {namespace: jobs, name: web}}");
    /* clang-format on */
    const struct run *run = RUN(cluster, "pods", "--pod", subjects[_i].typed, "-", "more.yaml");
    assert_contains(run->err, run->out, subjects[_i].words);
}
END_TEST

static const struct {
    const char *input;
    const char *flag;
    const char *words;
} refusals[] = {
    /* clang-format off */
    { "", NULL, "found no pod; if that is as it should be, give --allow-empty" },
    { NODES, NULL, "found no pod" },
    { POD("", "", ""), "--pod=other/p", "found no pod other/p among the 1" },
    { POD("", "", "") "---\n{kind: Pod, metadata: {namespace: b, name: p}}", "--pod=p", "such as shop and b: give NAMESPACE/NAME" },
    { WEB("a", "", ""), "--pod=sts/web", "found no pod sts/web" },
    { WEB("a", "", ""), "--pod=other/deploy/web", "found no pod of other/deploy/web" },
    { WEB("a", "", "") "---\n{kind: Pod, metadata: {namespace: b, " OF_DEPLOYMENT "}}", "--pod=deploy/web", "give NAMESPACE/KIND/NAME" },
    { POD("", "", ""), "--platforms=nodes", "the input has no Node" },
    { POD("", "", ""), "--platforms=linux/aarch64", "write linux/arm64" },
    { POD("", "", ""), "--logs=absent", "absent: No such file" },
    { POD("", "", "containerStatuses: 7"), NULL, "<stdin>:4: status.containerStatuses: expected a list" },
    { POD("", "os: {name: true}", ""), NULL, "<stdin>:3: spec.os.name: expected a string" },
    { POD("", "", "") NODE("n", "7", ""), NULL, "expected a string, found 7" },
    { POD("", "", "") DAEMON_SET("os: 7"), NULL, "spec.template.spec.os: expected an object" },
    { "{\"kind\": \"List\", \"items\": [{\"kind\": \"Pod\"}, {\"ki", "--allow-empty", "<stdin>:1" },
    { POD("", "", ""), "--fail-on=ok", "misplaced" },
    /* clang-format on */
};

START_TEST(bad_input_is_never_a_pass)
{
    const struct run *run = RUN(refusals[_i].input, "pods", "-", refusals[_i].flag);
    assert_contains("err", run->err, refusals[_i].words);
    assert_number(run->err, run->status, 2);
}
END_TEST

START_TEST(nodes_may_be_in_another_file_or_in_none)
{
    write_file("dump/pods.yaml", POD("", ON("lin") FOR("windows"), ""));
    const struct run *run = RUN(NULL, "pods", "dump");
    assert_contains("err", run->err, "no nodes were read");
    assert_contains("the list", run->err,
                    "assumed to have linux/amd64, linux/arm64 and windows/amd64");
    assert_number("without", run->status, 0);
    write_file("dump/z.yaml", NODES);
    assert_number("with", RUN(NULL, "pods", "dump")->status, 1);
    assert_number("no pods", RUN(NODES, "pods", "--allow-empty", "-")->status, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, text_groups_pods_by_owner_worst_first);
    tcase_add_test(tests, one_pod_is_explained);
    ADD_ROWS(tests, the_advice_fits_the_case, advice);
    ADD_ROWS(tests, the_first_line_is_the_answer, answers);
    tcase_add_test(tests, a_node_that_is_left_out_is_not_put_down_to_a_flag);
    tcase_add_test(tests, advice_for_many_owners_is_given_once);
    ADD_ROWS(tests, a_workload_is_named_as_kubectl_names_it, subjects);
    ADD_ROWS(tests, bad_input_is_never_a_pass, refusals);
    tcase_add_test(tests, nodes_may_be_in_another_file_or_in_none);
}
