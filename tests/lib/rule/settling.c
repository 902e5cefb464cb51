/* Assessments among Nodes: the entry `nodes`, the doubts that they settle, and pods that are tied. */
#include "lib/rule/assessments.h"

#define IN_POOL SELECTOR("pool", "a")
#define CONTROL_PLANE AMD("a", TAINTED("NoSchedule")) "," ARM("a", "")
#define ONLY_AMD64 AMD("a", "")
#define TIED(host) SELECTOR(HOST, host)
#define ON_NODE(name) "'nodeName':'" name "'"
#define SETTLED "image-not-scheduled@0 -> arch=amd64"
#define STANDS "image-doubtful@0"
#define CONFLICT "image-conflict@0"

static const struct assessment_row rows[] = {
    { "with one OS, a silent pod is left as it is", POD(USES("any-linux")), "",
      .nodes = BOTH_IN_POOL },
    { "its fields pin it, as a group may be at zero", POD(SPEC_OS("linux")), "pin os=linux",
      .nodes = ONLY_AMD64 },
    { "for an OS that has no Node too", POD(SPEC_OS("windows")), "no-platform -> os=windows",
      .nodes = ONLY_AMD64 },
    { "so does the guess", POD(""), "pin os=linux", GUESS, .nodes = ONLY_AMD64 },
    { "even of an OS that has none", POD(""), "pin os=linux", GUESS, .nodes = WIN("20348") },
    { "but not of one whose platforms the pod rules out", POD(SELECTOR(ARCH, "amd64")), "", GUESS,
      .nodes = ARM("a", "") "," WIN("20348") },
    { "a pod with no platform is not advised a guess", POD(SELECTOR(ARCH, "arm64")),
      "no-platform; pin os=linux", GUESS, .nodes = ONLY_AMD64 },
    { "an image that replaces the guess pins it too", POD(USES("any-linux")), "pin os=linux", GUESS,
      .nodes = BOTH_IN_POOL },
    { "which is silenced as its finding would be", POD(USES("any-linux")), "", GUESS,
      .nodes = BOTH_IN_POOL, .ignored = "image-not-scheduled" },
    { "one that fits no Node does not", POD(USES("w2022")), CONFLICT, GUESS,
      .nodes = BOTH_IN_POOL },
    { "nor do images that fit no OS", POD(USES_BOTH("w2022", "amd64")), "image-conflict@0,1", GUESS,
      .nodes = BOTH_IN_POOL },
    { "a named platform counts beside them", POD(USES("amd64")), SETTLED, 0, "nodes,linux/arm64",
      ONLY_AMD64 },

    { "a pool's doubt is settled by a Node in the pool", POD(USES("one-amd64") "," IN_POOL),
      SETTLED, 0, LINUXES, BOTH_IN_POOL, .fitting = "linux/amd64" },
    { "and stands where the pool has none", POD(USES("one-amd64") "," IN_POOL), STANDS, 0, LINUXES,
      AMD("b", "") "," ARM("a", ""), "selects on pool", .fitting = "linux/amd64" },
    { "or there are no Nodes", POD(USES("one-amd64") "," IN_POOL), STANDS, 0, LINUXES },
    { "the Node must be of a listed platform", POD(USES("amd64-armv7")), STANDS, 0,
      "linux/arm64,linux/arm", BOTH_IN_POOL },

    { "an architecture from `nodes` alone is settled by an open Node", POD(USES("one-amd64")),
      SETTLED, .nodes = BOTH_IN_POOL },
    { "and not by a tainted control plane", POD(USES("one-amd64")), STANDS, .nodes = CONTROL_PLANE,
      .message = "says linux/amd64, which is sometimes false" },
    { "naming it leaves no doubt", POD(USES("one-amd64")), SETTLED, 0, "nodes,linux/amd64",
      CONTROL_PLANE },
    { "naming it for another OS does", POD(USES("one-amd64") "," SELECTOR(OS, "linux")), STANDS, 0,
      "nodes,windows/amd64", CONTROL_PLANE },
    { "Nodes of another OS bring none back", POD(USES("one-amd64") "," SELECTOR(OS, "linux")),
      SETTLED, 0, "nodes,linux/amd64", CONTROL_PLANE "," WIN("20348") },
    { "trust leaves none", POD(USES("one-amd64")), SETTLED, TRUST, .nodes = CONTROL_PLANE },
    { "nor does an index", POD(USES("amd64")), SETTLED, .nodes = CONTROL_PLANE },

    { "arm on arm64 is settled", POD(USES("amd64-armv7")), SETTLED, .nodes = BOTH_IN_POOL },
    { "and 386 on amd64", POD(USES("arm64-386")), "image-not-scheduled@0 -> arch=arm64",
      .nodes = BOTH_IN_POOL },
    { "and a later processor", POD(USES("amd64-arm64v9")), SETTLED, .nodes = BOTH_IN_POOL },
    { "each stands with no open Node", POD(USES("amd64-armv7")), STANDS, TRUST,
      .nodes = CONTROL_PLANE, .message = "of arm64 takes 32-bit code", .fitting = "linux/amd64" },
    { "a DaemonSet is not kept off a fallback", POD(USES("amd64-armv7")), STANDS, TEMPLATE,
      .nodes = BOTH_IN_POOL },
    { "or a processor", POD(USES("amd64-arm64v9")), STANDS, TEMPLATE, .nodes = BOTH_IN_POOL,
      .message = "linux/arm64/v9, which needs a later processor" },
    { "nor is its pod", POD_WITH(OWNED_BY("DaemonSet"), USES("amd64-armv7")), STANDS, UNBOUND,
      .nodes = BOTH_IN_POOL },
    { "its single manifest is settled", POD(USES("one-amd64")), SETTLED, TEMPLATE,
      .nodes = BOTH_IN_POOL },
    { "so is a build under a RuntimeClass", POD(USES("one-w2019") "," CLASS("win")),
      "image-not-scheduled@0 -> build!=10.0.20348; fix nothing",
      .nodes = WIN("17763") "," WIN("20348") },

    { "a doubt from the name is never settled", POD(USES("app-arm64")), STANDS,
      .nodes = BOTH_IN_POOL },
    { "nor one from the pod's own choice", POD(USES("one-amd64") "," SELECTOR(ARCH, "arm64")),
      STANDS, .nodes = BOTH_IN_POOL },
    { "nor another beside those", POD(USES_BOTH("amd64-armv7", "app-arm64")), "image-doubtful@0,1",
      .nodes = BOTH_IN_POOL },
    { "every image must surely run on the Node", POD(USES_BOTH("one-amd64", "one-arm64")),
      "image-doubtful@0,1", .nodes = BOTH_IN_POOL, .fitting = "" },
    { "so an unread one settles nothing", POD(USES_BOTH("one-amd64", "broken")), STANDS,
      .nodes = BOTH_IN_POOL },
    { "nor one that is never pulled",
      POD("'containers':[{'image':'one-amd64'},{'image':'a','imagePullPolicy':'Never'}]"), STANDS,
      .nodes = BOTH_IN_POOL },
    { "a Node of the other OS settles nothing",
      POD(USES("windows-armv7") "," AFFINITY(OS, "Exists", "")), STANDS,
      .nodes = ARM("a", "") "," WIN("20348") },
    { "nor one whose kubelet refuses the pod", POD(USES("windows-armv7") "," SYSCTLS),
      "os-not-scheduled " STANDS " -> os=linux", .nodes = ARM("a", "") "," WIN("20348") },

    { "a pod that selects only a Node that its image does not fit",
      POD(USES("amd64") "," TIED("arm-a")), CONFLICT, .nodes = BOTH_IN_POOL,
      .message = "linux/arm64 nodes cannot run its images, and it selects no other Node: the image "
                 "amd64 of container a is built for linux/amd64; change the image" },
    { "or names it",
      POD(USES("any-linux") "," SELECTOR(BETA_OS, "windows") ",'nodeName':'win-20348'"), CONFLICT,
      .nodes = BOTH_IN_POOL "," WIN("20348") },
    { "on its own OS too", POD(USES("amd64") ",'nodeName':'arm-a'"), CONFLICT, 0, LINUXES,
      ARM("a", "") },
    { "or a pool of such", POD(USES("amd64") "," IN_POOL), CONFLICT, 0, LINUXES, ARM("a", "") },
    { "a doubt elsewhere is then no matter", POD(USES("amd64-armv7") "," TIED("z")), CONFLICT,
      .nodes = BOTH_IN_POOL "," LINUX_ON("s390x", "z", "a", "") },
    { "our exclusion does not hide that",
      POD_WITH(EXCLUDED(ARCH "=arm64"),
               USES("amd64") "," TIED("arm-a") "," AFFINITY(ARCH, "NotIn", "'arm64'")),
      CONFLICT, .nodes = BOTH_IN_POOL },
    { "nor does our pin",
      POD_WITH("'annotations':{'osfilter/added-os':'linux'}",
               USES("any-linux") ",'nodeSelector':{" LABEL(OS, "linux") "," LABEL(HOST,
                                                                                  "win-20348") "}"),
      CONFLICT, .nodes = BOTH_IN_POOL "," WIN("20348") },
    { "a Node that it fits ends that, even a cordoned one", POD(USES("amd64") "," IN_POOL), SETTLED,
      .nodes = ARM("a", "") "," AMD("a", CORDONED) },
    { "whichever comes first", POD(USES("amd64") "," IN_POOL), SETTLED, .nodes = BOTH_IN_POOL },
    { "so does one where it only may run", POD(USES("one-amd64") "," TIED("arm-a")), STANDS,
      .nodes = BOTH_IN_POOL },
    { "but not one whose kubelet refuses it",
      POD(USES("amd64-anywhere") "," SYSCTLS "," AFFINITY(HOST, "In", "'arm-a','win-20348'")),
      "os-not-scheduled " CONFLICT " -> os=linux", .nodes = BOTH_IN_POOL "," WIN("20348") },
    { "or seeing it run", POD(USES("amd64") "," TIED("arm-a")), "", .nodes = BOTH_IN_POOL,
      .running = 2 },
    { "a pod that selects no Node may be waiting for one",
      POD(USES("amd64") "," SELECTOR("pool", "b")), SETTLED, .nodes = BOTH_IN_POOL },
    { "so may one that names no pool, while its platform has none", POD(USES("amd64")), SETTLED, 0,
      LINUXES, ARM("a", "") },
    { "but not once it has", POD(USES("amd64") "," SELECTOR("spot", "1")), CONFLICT,
      .nodes = ONLY_AMD64
      "," WHOLE_NODE("n", LABEL(OS, "linux") "," LABEL(ARCH, "arm64") ",'spot':'1'", "") },

    { "a Windows Node that is named cannot run a Linux image",
      POD(USES_BOTH("multi", "any-linux") "," ON_NODE("win-20348")), "image-conflict@1", GUESS,
      USUAL, WIN("20348"),
      "its nodeName is win-20348, and that windows/amd64:10.0.20348 node cannot run its images: "
      "the image any-linux of container b is built for linux/amd64, linux/arm64; change" },
    { "though it is not listed", POD(USES("any-linux") "," ON_NODE("win-20348")), CONFLICT, 0,
      LINUXES, WIN("20348") },
    { "or has no architecture", POD(USES("any-linux") "," BOUND), CONFLICT, 0, USUAL,
      WHOLE_NODE("n", LABEL(OS, "windows"), ""), "and that windows node cannot" },
    { "and no selector is advised for its fields",
      POD(USES("any-linux") "," SPEC_OS("linux") "," ON_NODE("win-20348")), CONFLICT, 0, USUAL,
      WIN("20348") },
    { "one that fits it needs no selector", POD(USES("any-linux") "," ON_NODE("amd-a")), "", 0,
      USUAL, ONLY_AMD64 },
    { "a Node that is not there says nothing", POD(USES("any-linux") "," BOUND),
      "os-unpinned -> os=?; fix nothing", 0, USUAL, ONLY_AMD64 },
    { "nor does one on whose platform such pods run", POD(USES("amd64") "," ON_NODE("arm-a")), "",
      0, LINUXES, ARM("a", ""), .running = 2 },
    { "nor a virtual one", POD(USES("amd64") "," ON_NODE("arm-a") "," TOLERATES_VIRTUAL_NODES),
      "alone=virtual-node", .nodes = BOTH_IN_POOL },

    { "a placeholder settles no doubt", POD(USES_BOTH("one-amd64", "auto")), STANDS,
      .nodes = BOTH_IN_POOL },
    { "a digest that is one variant of its tag gets no selector",
      POD(USES_BOTH("any-linux", "variant")), "image-not-scheduled@0,1", 0, USUAL,
      .message =
          "linux/arm64 (its digest is one variant of its tag: give the index's, sha256:1d)" },
    { "among Nodes too", POD(USES("variant")), "image-not-scheduled@0", .nodes = BOTH_IN_POOL },
    { "but its fields still do", POD(USES("variant") "," SPEC_OS("linux")),
      "os-not-scheduled image-not-scheduled@0 -> os=linux", 0, USUAL },
    { "and it is no fault where it fits", POD(USES("variant")), "", 0, "linux/arm64" },

    { "a virtual node may run anything",
      POD(USES("amd64") "," TIED("arm-a") "," TOLERATES_VIRTUAL_NODES), "alone=virtual-node",
      .nodes = BOTH_IN_POOL },
};

START_TEST(says)
{
    assert_assessed(&rows[_i], "nodes");
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, says, rows);
}
