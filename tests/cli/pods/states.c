/* The state that `osfilter pods` gives each pod. The statuses are written from the sources of the
 * kubelet and the runtimes, and are model-labelled. */
#include <jansson.h>
#include <stdbool.h>
#include <string.h>

#include "objects.h"
#include "support/program.h"
#include "support/suite.h"
#include "support/test_strings.h"

#define GUESS "--default-os=linux"
#define OPTS_OUT REQUIRES("matchExpressions: [{key: kubernetes.io/os, operator: Exists}]")
#define LINUX_BY_AFFINITY \
    REQUIRES("matchExpressions: [{key: kubernetes.io/os, operator: In, values: [linux]}]")
#define SYSCTLS "securityContext: {sysctls: [{name: net.core.somaxconn, value: '9'}]},"
#define DAEMON OWNER("DaemonSet", "ds")
#define ON_ARM ON("arm") SELECTS("linux")
#define ON_AMD ON("lin") SELECTS("linux")
#define TWO_ARCHITECTURES LINUX_NODE ARM_NODE
#define LINUX_ONLY "--platforms=linux/amd64"
#define WITH_2022 "--platforms=linux/amd64,windows/amd64:10.0.20348"
#define WITH_2025 "--platforms=linux/amd64,windows/amd64:10.0.26100"
#define WANTS_2022 \
    "nodeSelector: {kubernetes.io/os: windows, node.kubernetes.io/windows-build: 10.0.20348},"
#define OLD_KUBELET                                                                                \
    "{kind: Node, metadata: {name: win, labels: {kubernetes.io/os: windows}}, status: {nodeInfo: " \
    "{"                                                                                            \
    "architecture: amd64, kubeletVersion: v1.33.0}}}\n"
#define ODD_NODE                                                                 \
    "---\n{kind: Node, metadata: {name: odd, labels: {kubernetes.io/os: linux, " \
    "kubernetes.io/arch: z80}}}\n"
#define WANTS_ARM "nodeSelector: {kubernetes.io/os: linux, kubernetes.io/arch: arm64},"
#define ENDED(members) "state: {terminated: {reason: Error, " members "}}"
#define TWO_NODES LINUX_NODE NODE("two", "linux", "")
#define EXEC "exec /a: exec format error"
#define OLD "sha256:0000000000000000000000000000000000000000000000000000000000000000"
#define NEW "sha256:1111111111111111111111111111111111111111111111111111111111111111"
#define RUNS(id) "phase: Running," CONTAINER("imageID: '" id "', state: {running: {}}")
#define FAILS_WITH(id, message) CONTAINER("imageID: '" id "'," ENDED("message: '" message "'"))
#define CLASS(os) "---\n{kind: RuntimeClass, metadata: {name: c}, scheduling: {" SELECTS(os) "}}\n"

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
      "ok", NULL, "Error: no match for platform" },
    { "nor is a certificate's host", POD("", ON("x") SELECTS("linux"), WAITING("ErrImagePull", "certificate does not match the host name")),
      "ok", NULL, "certificate" },
    { "a container that runs has got over its past",
      POD("", ON("x") SELECTS("linux"), "phase: Running," CONTAINER("state: {running: {}}," STATE("lastState", "terminated", "Error", "exec format error"))),
      "ok" },

    { "but not while it may have crashed again",
      POD("", ON("x"), "phase: Running," CONTAINER("ready: false, state: {running: {}}," STATE("lastState", "terminated", "Error", "exec /a: exec format error"))),
      "misplaced", "ExecFormatError", "likely" },
    { "an old processor", POD("", ON("x"), CRASHING("Error", "Fatal glibc error: CPU does not support x86-64-v2")),
      "misplaced", "CPUNotSupported", "likely needs a newer processor than its node has; the kubelet says of container app: Error: Fatal glibc error: CPU does not support x86-64-v2" },
    { "a Linux image's first layer on Windows",
      POD("", ON("x"), WAITING("ErrImagePull", "failed to extract layer sha256:1: hcsshim::ProcessBaseLayer C:/snapshots/25: The system cannot find the path specified.")),
      "misplaced", "ImageOSMismatch", "likely" },
    { "a file name that Windows refuses",
      POD("", ON("x"), WAITING("ErrImagePull", "failed to extract layer sha256:1: Failed to safefile.OpenRelative failed in Win32: path contains invalid character")),
      "misplaced", "ImageOSMismatch", "likely" },
    { "a Windows image's layer on Linux",
      POD("", ON("x"), WAITING("ErrImagePull", "failed to extract layer sha256:1: link /fs/Files/Program Files/a.mui: no such file")),
      "misplaced", "ImageOSMismatch", "likely" },
    { "Windows, by number", POD("", ON("x"), CRASHING("StartError", "hcs::CreateComputeSystem: (0xC0370101)")), "misplaced", "ImageBuildMismatch", "likely" },
    { "a layer fails for other causes",
      POD("", ON("x") SELECTS("windows"), WAITING("ErrImagePull", "failed to extract layer: hcsshim::ProcessBaseLayer: The specified module could not be found")),
      "ok", NULL, "nothing shows" },

    { "siblings run on another architecture", TWO_ARCHITECTURES WEB("p", ON_ARM, CRASHED) WEB("q", ON_AMD, RUNNING),
      "misplaced", "FailsOnPlatform", "likely cause: its owner's pods all fail on linux/arm64, and q runs on linux/amd64" },
    { "a pull that fails with no cause counts", NODES WEB("p", ON("win"), WAITING("ImagePullBackOff", "Back-off pulling image \"a:1\"")) WEB("q", ON("lin"), RUNNING),
      "misplaced", "FailsOnPlatform", "all fail on windows/amd64 10.0.20348" },
    { "one with a cause does not", TWO_ARCHITECTURES WEB("p", ON_ARM, WAITING("ImagePullBackOff", "Back-off: ErrImagePull: 429")) WEB("q", ON_AMD, RUNNING), "ok", NULL, "429" },
    { "nor if one runs on its platform", TWO_ARCHITECTURES WEB("p", ON_ARM, CRASHED) WEB("q", ON_AMD, RUNNING) WEB("r", ON_ARM, RUNNING), "ok", NULL, "log was not read" },
    { "nor if they fail everywhere", TWO_ARCHITECTURES WEB("p", ON_ARM, CRASHED) WEB("q", ON_AMD, CRASHED), "ok", NULL, "log was not read" },
    { "nor in the midst of a rollout",
      TWO_ARCHITECTURES WEB("p", ON_ARM, CRASHED) NAMED_POD("q", OWNER("ReplicaSet", "web-old") "labels: {pod-template-hash: old}", ON_AMD, RUNNING),
      "ok", NULL, "log was not read" },
    { "nor with other images", TWO_ARCHITECTURES WEB("p", ON_ARM, CRASHED) WEB("q", ON_AMD "containers: [{image: other}]", RUNNING), "ok", NULL, "log was not read" },
    { "nor with another image of the tag", TWO_ARCHITECTURES WEB("p", ON_ARM, FAILS_WITH("a@" NEW, "")) WEB("q", ON_AMD, RUNS("a@" OLD)), "ok", NULL, "log was not read" },
    { "but CRI-O's ID may differ by platform", TWO_ARCHITECTURES WEB("p", ON_ARM, FAILS_WITH("a@" NEW "', containerID: 'cri-o://1", "")) WEB("q", ON_AMD, RUNS("a@" OLD)), "misplaced", "FailsOnPlatform", "" },
    { "and a config's does", TWO_ARCHITECTURES WEB("p", ON_ARM, FAILS_WITH(NEW, "")) WEB("q", ON_AMD, RUNS(OLD)), "misplaced", "FailsOnPlatform", "" },
    { "one node's copy of an image", TWO_NODES WEB("p", ON_AMD, FAILS_WITH("a@" OLD, EXEC)) WEB("q", ON("two"), RUNS("a@" OLD)),
      "misplaced", "ExecFormatError", "the copy of its image on lin is suspect: q runs the same image on two" },
    { "is not suspect if the sibling has another", TWO_NODES WEB("p", ON_AMD, FAILS_WITH("a@" NEW, EXEC)) WEB("q", ON("two"), RUNS("docker-pullable://a@" OLD)),
      "misplaced", "ExecFormatError", "likely built for another architecture" },
    { "as its config's digest shows too", TWO_NODES WEB("p", ON_AMD, FAILS_WITH(NEW, EXEC)) WEB("q", ON("two"), RUNS(OLD)),
      "misplaced", "ExecFormatError", "likely built for another architecture" },
    { "a pull that only the image can explain", POD("", ON_AMD, WAITING("ErrImagePull", "get image config descriptor: content digest sha256:1: not found")), "ok", NULL, "its images were not read, " },
    { "an ephemeral container is only noted",
      POD("", ON_AMD, RUNNING "ephemeralContainerStatuses: [{name: debug, " STATE("state", "waiting", "ErrImagePull", "no match for platform in manifest") "}]"),
      "ok", NULL, "does the pod no harm: the kubelet says of container debug: ErrImagePull: no match" },
    { "and only for its platform", POD("", ON_AMD, RUNNING "ephemeralContainerStatuses: [{name: debug, " ENDED("") "}]"), "ok" },
    { "nor with no nodes to go by", WEB("p", ON_ARM, CRASHED) WEB("q", ON_AMD, RUNNING), "ok", NULL, "log was not read" },
    { "nor for want of memory", TWO_ARCHITECTURES WEB("p", ON_ARM, CRASHING("OOMKilled", "")) WEB("q", ON_AMD, RUNNING), "ok", NULL, "container app ran out of memory" },
    { "nor if it was killed", TWO_ARCHITECTURES WEB("p", ON_ARM, CONTAINER(ENDED("exitCode: 137"))) WEB("q", ON_AMD, RUNNING), "ok", NULL, "" },
    { "nor if it ran for an hour",
      TWO_ARCHITECTURES WEB("p", ON_ARM, CONTAINER(ENDED("startedAt: '2026-01-01T01:00:00Z', finishedAt: '2026-01-01T02:00:00Z'"))) WEB("q", ON_AMD, RUNNING), "ok", NULL, "" },
    { "one failure that is over is too little", TWO_ARCHITECTURES WEB("p", ON_ARM, "phase: Failed," CONTAINER(ENDED(""))) WEB("q", ON_AMD, "phase: Succeeded"), "ok", NULL, "" },
    { "two are enough",
      TWO_ARCHITECTURES WEB("p", ON_ARM, "phase: Failed," CONTAINER(ENDED(""))) WEB("r", ON_ARM, "phase: Failed," CONTAINER(ENDED(""))) WEB("q", ON_AMD, "phase: Succeeded"),
      "misplaced", "FailsOnPlatform", "q succeeded on linux/amd64" },
    { "an eviction is no crash", POD("", ON_AMD, "phase: Failed, reason: Evicted," CONTAINER(ENDED(""))), "ok", NULL, "nothing shows" },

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
      "unplaceable", "no-platform", "the scheduler says: Unschedulable: 0/1 nodes" },
    { "the commonest verdict is the reason", NODES NODE("win2", "windows", "") POD("", FOR("linux") "nodeSelector: {beta.kubernetes.io/arch: amd64}", ""),
      "unplaceable", "PodOSNotSupported", "no node's platform fits: 2 node(s)" },
    { "with no nodes it is not unplaceable", POD("", SELECTS("windows"), ""), "ok" },
    { "unless it runs on no OS", POD("", SELECTS("Linux"), UNSCHEDULABLE("0/1")), "unplaceable", "os-conflict", "it asks for \"Linux\"" },
    { "a taint is not the platform", NODES POD("", SELECTS("windows"), UNSCHEDULABLE("1 node(s) had untolerated taint")),
      "ok", NULL, "nothing shows that the platform is the trouble; the scheduler says: Unschedulable: 1 node(s) had untolerated taint" },
    { "its only nodes are cordoned", LINUX_NODE CORDONED_NODE("win", "windows") POD("", SELECTS("windows"), UNSCHEDULABLE("0/2")),
      "unplaceable", "NodeUnschedulable", "every node whose platform fits is cordoned: win;" },
    { "one is not", NODES CORDONED_NODE("old", "windows") POD("", SELECTS("windows"), ""), "ok" },
    { "it tolerates that", CORDONED_NODE("win", "windows") POD("", SELECTS("windows") "tolerations: [{operator: Exists}]", ""), "ok" },
    { "it tolerates something else", CORDONED_NODE("win", "windows") POD("", SELECTS("windows") "tolerations: [{key: os}, {effect: NoExecute}]", ""),
      "unplaceable", "NodeUnschedulable", "cordoned" },
    { "the webhook's exclusion", ARM_NODE POD(KEPT_OFF_ARM_BY_WEBHOOK, OFF_ARM, ""),
      "unplaceable", "no-platform", "osfilter's webhook keeps it off linux/arm64, which its images are not built for" },
    { "the webhook's selector", LINUX_NODE POD("annotations: {osfilter/added-os: windows, osfilter/reason: image}", SELECTS("windows"), ""),
      "unplaceable", "no-platform", "added the selector kubernetes.io/os=windows, for the reason image" },
    { "a termination message is quoted, and not the back-off after it",
      LINUX_NODE POD("", SELECTS("linux"), "containerStatuses: [{name: a, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {reason: Error, message: no database}}}]"),
      "ok", NULL, "Error: no database" },
    { "a volume may tie it to a node that the webhook excludes", TWO_ARCHITECTURES POD(KEPT_OFF_ARM_BY_WEBHOOK, OFF_ARM, UNSCHEDULABLE("1 node(s) had volume node affinity conflict")),
      "ok", NULL, "webhook keeps it off linux/arm64, which its images are not built for; the scheduler says: Unschedulable: 1 node(s) had volume" },
    { "which is said beside a finding too", NODES ARM_NODE POD(KEPT_OFF_ARM_BY_WEBHOOK, OFF_ARM, UNSCHEDULABLE("0/3")), "unpinned", "os-unpinned", "webhook keeps it off linux/arm64" },
    { "an exclusion of no node is not the cause", LINUX_NODE POD(KEPT_OFF_ARM_BY_WEBHOOK, SELECTS("linux") OFF_ARM, UNSCHEDULABLE("0/1")), "ok", NULL, "nothing shows" },
    { "a DaemonSet's pod has one node", NODES POD(DAEMON, SELECTS("windows") MADE_FOR("lin"), ""),
      "unplaceable", "NodeAffinity", "made it for lin" },
    { "which no guess rejects", NODES POD(DAEMON, MADE_FOR("win"), ""), "unpinned", "os-unpinned", "", GUESS },

    { "right by luck", NODES POD("", ON("lin"), RUNNING), "unpinned", "os-unpinned", "no OS selector" },
    { "spec.os steers no scheduler", NODES POD("", ON("lin") FOR("linux"), RUNNING),
      "unpinned", "os-not-scheduled", "nodes refuse it for spec.os.name" },
    { "fields that disagree", POD("", FOR("linux") SELECTS("windows"), ""), "unplaceable", "os-conflict", "runs on no OS" },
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
    { "a DaemonSet may be skipped itself", POD(DAEMON, ON("lin"), RUNNING)
      "---\n{kind: DaemonSet, metadata: {namespace: shop, name: ds, labels: {osfilter/skip: 'true'}}, spec: {template: {spec: {}}}}", "ok" },
    { "its class confines its pods, and not where they are made", DAEMON_SET("runtimeClassName: c") POD(DAEMON, ON_AMD, RUNNING) CLASS("linux"),
      "unpinned", "os-not-scheduled", "windows/amd64 nodes are given its pods, but RuntimeClass c keeps them Pending" },

    { "with one OS in the list nothing is unpinned", NODES POD("", ON("lin"), RUNNING), "ok", .flag = LINUX_ONLY },
    { "the nodes may give the list", POD("", ON("lin"), RUNNING) TWO_ARCHITECTURES, "ok", .flag = "--platforms=nodes" },
    { "as they do with no flag", POD("", ON("lin"), RUNNING) TWO_ARCHITECTURES, "ok" },
    { "a node that their list leaves out still counts", LINUX_NODE ODD_NODE POD("", ON("odd") "nodeSelector: {kubernetes.io/arch: z80}", RUNNING), "ok" },
    { "and then both count if both are there", POD("", ON("lin"), RUNNING) NODES, "unpinned", "os-unpinned", "no OS selector", "--platforms=nodes" },
    { "a finding opens with what fails", LINUX_NODE POD("", ON("lin") FOR("linux"), RUNNING), "unpinned", "os-not-scheduled",
      "for its replacement: windows/amd64:10.0.20348 nodes refuse it for spec.os.name", WITH_2022 },
    { "a running pod whose build goes", NODES POD("", ON("win") WANTS_2022, RUNNING), "unplaceable", "no-platform",
      "for its replacement: linux/amd64 and windows/amd64:10.0.26100 nodes cannot run it", WITH_2025 },
    { "and while it stays", NODES POD("", ON("win") WANTS_2022, RUNNING), "ok", .flag = WITH_2022 },
    { "a field that no listed kubelet allows", POD("", FOR("windows"), ""), "unplaceable", "no-platform",
      "it is refused for spec.os.name", LINUX_ONLY },
    { "a conflict keeps its name", POD("", FOR("linux") SELECTS("windows"), ""), "unplaceable", "os-conflict", "runs on no OS", WITH_2022 },
    { "misplaced still means its real node", NODES POD("", ON("lin") FOR("windows"), ""), "misplaced", "PodOSNotSupported", "", LINUX_ONLY },
    { "a running pod fits its node's platform", OLD_KUBELET POD("", ON("win") SELECTS("windows") "resources: {limits: {cpu: 1}}", RUNNING), "ok", .flag = WITH_2022 },
    { "one that succeeded needs no platform", NODES POD("", ON("win") WANTS_2022, "phase: Succeeded"), "ok", .flag = LINUX_ONLY },
    { "nor does a DaemonSet's", NODES POD(DAEMON, ON("win") WANTS_2022, RUNNING), "ok", .flag = LINUX_ONLY },
    { "with its template", NODES POD(DAEMON, ON("win") WANTS_2022, RUNNING) DAEMON_SET(WANTS_2022), "ok", .flag = LINUX_ONLY },
    { "nor a mirror pod", NODES POD(OWNER("Node", "win"), ON("win") WANTS_2022, RUNNING), "ok", .flag = LINUX_ONLY },
    { "nor a virtual node's", POD("", ON("v") WANTS_2022 "tolerations: [{key: virtual-kubelet.io/provider}]", RUNNING), "ok", .flag = LINUX_ONLY },
    { "a skipped pod still does", NODES POD("labels: {osfilter/skip: 'true'}", ON("win") WANTS_2022, RUNNING), "unplaceable", "no-platform", "", LINUX_ONLY },
    { "a listed platform may have no node yet", LINUX_NODE POD("", WANTS_ARM, ""), "ok", NULL, "it waits for a node of linux/arm64", "--platforms=linux/amd64,linux/arm64" },
    { "a node that is not listed does not help", TWO_ARCHITECTURES POD("", WANTS_ARM, ""), "unplaceable", "no-platform", "linux/amd64 nodes cannot run it", LINUX_ONLY },
    { "a cordon counts with a list too", CORDONED_NODE("win", "windows") POD("", SELECTS("windows"), ""), "unplaceable", "NodeUnschedulable", "cordoned", WITH_2022 },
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
    bool is_unexplained = json_is_true(json_object_get(pod, "unexplained"));
    assert_number(name, is_unexplained,
                  rows[_i].words && strstr(member(pod, "message"), " not read, "));
    json_decref(report);

    run =
        RUN(rows[_i].input, "pods", "--fail-on", "unpinned", "--pod", "shop/p", "-", rows[_i].flag);
    assert_number(name, run->status, strcmp(state, "ok") != 0);
    if (rows[_i].reason)
        assert_contains(name, run->out, formatted("%s [%s]: ", state, rows[_i].reason));
    /* The first line is the answer, and no node is said to fit a pod that has nowhere to run. */
    assert_number(run->out, strncmp(run->out, state, strlen(state)) == 0 && is_wrong, is_wrong);
    ck_assert_msg(strncmp(run->out, "ok", 2) != 0, "%s: its image was not read", name);
    if (strcmp(state, "unplaceable") == 0 && !strstr(run->out, "DaemonSet"))
        ck_assert_msg(!strstr(run->out, " yes "), "%s", run->out);

    run = RUN(rows[_i].input, "pods", "--fail-on", "misplaced", "--pod", "shop/p", "-",
              rows[_i].flag);
    assert_number(name, run->status, strcmp(state, "misplaced") == 0);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, each_pod_gets_its_state, rows);
}
