/* The state that `osfilter pods` gives each pod. The statuses are written from the sources of the
 * kubelet and the runtimes, and are model-labelled. */
#include <jansson.h>
#include <stdbool.h>
#include <string.h>

#include "objects.h"
#include "support/program.h"
#include "support/suite.h"

#define GUESS "--default-os=linux"
#define OPTS_OUT REQUIRES("matchExpressions: [{key: kubernetes.io/os, operator: Exists}]")
#define LINUX_BY_AFFINITY \
    REQUIRES("matchExpressions: [{key: kubernetes.io/os, operator: In, values: [linux]}]")
#define SYSCTLS "securityContext: {sysctls: [{name: net.core.somaxconn, value: '9'}]},"
#define DAEMON OWNER("DaemonSet", "ds")

static const struct {
    const char *name;
    const char *input;
    const char *state;
    const char *reason;
    const char *words; /* in the message; NULL for no message */
    const char *flag;
} rows[] = {
    /* clang-format off */
    { "the rule rejects its node", NODES POD("", ON("lin") FOR("windows"), ""),
      "misplaced", "PodOSNotSupported", "its node (linux/amd64) didn't match the pod's spec.os.name" },
    { "the rule counts even if it runs", NODES POD("", ON("win") SELECTS("linux"), RUNNING),
      "misplaced", "NodeAffinity", "windows/amd64 10.0.20348" },
    { "the kubelet's reason needs no node", POD("", ON("gone"), REJECTED("PodOSNotSupported", "Failed to admit pod")),
      "misplaced", "PodOSNotSupported", "the kubelet says: PodOSNotSupported: Pod was rejected" },
    { "the kubelet's reason for the label", POD("", ON("gone"), REJECTED("PodOSSelectorNodeLabelDoesNotMatch", "")),
      "misplaced", "PodOSSelectorNodeLabelDoesNotMatch", "OS label" },
    { "pod-level resources on Windows",
      POD("", ON("gone"), REJECTED("PodLevelResourcesNotSupported", "pod-level resources are not supported on Windows")),
      "misplaced", "PodLevelResourcesNotSupported", "spec.resources" },
    { "a feature gate is not the platform",
      NODES POD("", ON("lin") SELECTS("linux"), REJECTED("PodLevelResourcesNotSupported", "PodLevelResources feature gate is disabled")),
      "ok", NULL, "feature gate is disabled" },
    { "a sysctl that Linux refuses is not the platform",
      NODES POD("", ON("lin") SELECTS("linux") SYSCTLS, REJECTED("SysctlForbidden", "not allowlisted")),
      "ok", NULL, "nothing shows that the platform is the trouble; the kubelet says: SysctlForbidden" },
    { "a sysctl on Windows is", NODES POD("", ON("win") SYSCTLS, REJECTED("SysctlForbidden", "not allowlisted")),
      "misplaced", "SysctlForbidden", "sysctl" },

    { "containerd", NODES POD("", ON("win"), NO_MATCH),
      "misplaced", "ImagePlatformMismatch", "says of container app: ErrImagePull: no match for platform" },
    { "CRI-O, an index", POD("", ON("x"), WAITING("ErrImagePull", "no image found in image index for architecture arm64")),
      "misplaced", "ImagePlatformMismatch", "not built for" },
    { "CRI-O, a list", POD("", ON("x"), WAITING("ImagePullBackOff", "no image found in manifest list for architecture arm64")),
      "misplaced", "ImagePlatformMismatch", "not built for" },
    { "Docker, a list", POD("", ON("x"), WAITING("ErrImagePull", "no matching manifest for linux/arm64 in the manifest list entries")),
      "misplaced", "ImagePlatformMismatch", "not built for" },
    { "Docker, an OS", POD("", ON("x"), WAITING("ErrImagePull", "image operating system \"linux\" cannot be used on this platform")),
      "misplaced", "ImageOSMismatch", "another OS" },
    { "Docker, a build", POD("", ON("x"), WAITING("ErrImagePull", "a Windows version 10.0.20348-based image is incompatible with a 10.0.17763 host")),
      "misplaced", "ImageBuildMismatch", "Windows version" },
    { "Windows, in the last state", POD("", ON("x"), CRASHING("StartError", "The container operating system does not match the host operating system.")),
      "misplaced", "ImageBuildMismatch", "StartError" },
    { "exec format error is only likely", POD("", ON("x"), CRASHING("Error", "exec /app: exec format error")),
      "misplaced", "ExecFormatError", "likely" },
    { "an init container", POD("", ON("x"), WAITING("PodInitializing", "")
      "initContainerStatuses: [{name: setup, " STATE("state", "waiting", "ErrImagePull", "no match for platform in manifest") "}]"),
      "misplaced", "ImagePlatformMismatch", "container setup" },
    { "a builder's log is not the runtime's", POD("", ON("x") SELECTS("linux"), CRASHING("Error", "no match for platform in manifest")),
      "ok", NULL, "CrashLoopBackOff" },
    { "nor is a certificate's host", POD("", ON("x") SELECTS("linux"), WAITING("ErrImagePull", "certificate does not match the host name")),
      "ok", NULL, "certificate" },
    { "a container that runs has got over its past",
      POD("", ON("x") SELECTS("linux"), "phase: Running," CONTAINER("state: {running: {}}," STATE("lastState", "terminated", "Error", "exec format error"))),
      "ok" },

    { "a guess counts with a pull error", NODES POD("", ON("win"), WAITING("ImagePullBackOff", "Back-off pulling image")),
      "misplaced", "AssumedOSMismatch", "fails to start", GUESS },
    { "for a DaemonSet's pod too", NODES POD(DAEMON, ON("win") MADE_FOR("win"), CRASHING("StartError", "")),
      "misplaced", "AssumedOSMismatch", "fails to start", GUESS },
    { "but not with no guess", NODES POD("", ON("win"), WAITING("ImagePullBackOff", "Back-off pulling image")),
      "unpinned", "os-unpinned", "Back-off pulling image" },
    { "nor while it runs", NODES POD("", ON("win"), RUNNING), "unpinned", "os-unpinned", "its replacement", GUESS },
    { "nor while it starts", NODES POD("", ON("win"), WAITING("ContainerCreating", "")), "unpinned", "os-unpinned", "ContainerCreating", GUESS },
    { "nor for a crash", NODES POD("", ON("win"), CRASHING("Error", "")), "unpinned", "os-unpinned", "CrashLoopBackOff", GUESS },

    { "no node of its OS", LINUX_NODE POD("", SELECTS("windows"), UNSCHEDULABLE("0/1 nodes are available")),
      "unplaceable", "NodeAffinity", "the scheduler says: Unschedulable: 0/1 nodes" },
    { "the commonest verdict is the reason", NODES NODE("win2", "windows", "") POD("", SELECTS("windows") FOR("linux"), ""),
      "unplaceable", "PodOSNotSupported", "no node's platform fits: 2 node(s)" },
    { "with no nodes it is not unplaceable", POD("", SELECTS("windows"), ""), "ok" },
    { "though it may be seen to run nowhere", POD("", SELECTS("Linux"), UNSCHEDULABLE("0/1")), "ok", NULL, "it asks for \"Linux\"" },
    { "a taint is not the platform", NODES POD("", SELECTS("windows"), UNSCHEDULABLE("1 node(s) had untolerated taint")),
      "ok", NULL, "nothing shows that the platform is the trouble; the scheduler says: Unschedulable: 1 node(s) had untolerated taint" },
    { "a DaemonSet's pod has one node", NODES POD(DAEMON, SELECTS("windows") MADE_FOR("lin"), ""),
      "unplaceable", "NodeAffinity", "made it for lin" },
    { "which no guess rejects", NODES POD(DAEMON, MADE_FOR("win"), ""), "unpinned", "os-unpinned", "", GUESS },

    { "right by luck, even with no Windows node", LINUX_NODE POD("", ON("lin"), RUNNING), "unpinned", "os-unpinned", "no OS selector" },
    { "spec.os steers no scheduler", NODES POD("", ON("lin") FOR("linux"), RUNNING),
      "unpinned", "os-not-scheduled", "on windows, whose kubelet refuses it for spec.os.name" },
    { "fields that disagree", POD("", FOR("linux") SELECTS("windows"), ""), "unpinned", "os-conflict", "runs on no OS" },
    { "a selector", NODES POD("", ON("lin") SELECTS("linux"), RUNNING), "ok" },
    { "affinity", NODES POD("", ON("lin") LINUX_BY_AFFINITY, RUNNING), "ok" },
    { "succeeded", NODES POD("", ON("win"), "phase: Succeeded"), "ok", .flag = GUESS },
    { "a mirror pod", NODES POD(OWNER("Node", "lin"), ON("lin"), RUNNING), "ok" },
    { "a virtual node's", NODES POD("", "tolerations: [{key: virtual-kubelet.io/provider}]", ""), "ok" },
    { "skipped", NODES POD("labels: {osfilter/skip: 'true'}", "", ""), "ok" },
    { "opted out", NODES POD("", ON("win") OPTS_OUT, RUNNING), "ok" },
    { "a DaemonSet's affinity is not on its pods", POD(DAEMON, ON("lin") MADE_FOR("lin"), RUNNING),
      "unpinned", "os-unpinned", "add daemonsets to the input" },
    { "so the DaemonSet decides", POD(DAEMON, ON("lin") MADE_FOR("lin"), RUNNING) DAEMON_SET(LINUX_BY_AFFINITY), "ok" },
    { "for the worse too", DAEMON_SET("") POD(DAEMON, ON("lin") SELECTS("linux"), RUNNING), "unpinned", "os-unpinned", "no OS selector" },
    /* clang-format on */
};

static const char *member(const json_t *pod, const char *key)
{
    return json_string_value(json_object_get(pod, key));
}

START_TEST(each_pod_gets_its_state)
{
    const char *name = rows[_i].name, *state = rows[_i].state;
    const struct run *run = RUN(rows[_i].input, "pods", "-o", "json", "-", rows[_i].flag);
    bool is_wrong = strcmp(state, "misplaced") == 0 || strcmp(state, "unplaceable") == 0;
    json_t *report = json_loads(run->out, 0, NULL);
    const json_t *pod = json_array_get(json_object_get(report, "pods"), 0);
    ck_assert_msg(pod, "%s: %s", name, run->err);
    assert_same(name, member(pod, "state"), state);
    assert_same(name, member(pod, "reason"), rows[_i].reason);
    if (rows[_i].words)
        assert_contains(name, member(pod, "message"), rows[_i].words);
    else
        assert_same(name, member(pod, "message"), NULL);
    assert_number(name, run->status, is_wrong);
    json_decref(report);

    run =
        RUN(rows[_i].input, "pods", "--fail-on", "unpinned", "--pod", "shop/p", "-", rows[_i].flag);
    assert_number(name, run->status, strcmp(state, "ok") != 0);
    assert_contains(name, run->out, state);

    run = RUN(rows[_i].input, "pods", "--fail-on", "misplaced", "--pod", "shop/p", "-",
              rows[_i].flag);
    assert_number(name, run->status, strcmp(state, "misplaced") == 0);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, each_pod_gets_its_state, rows);
}
