/* What is advised and written for a pod, by the list and by what the host knows. */
#include "lib/rule/assessments.h"

#define EITHER_OS AFFINITY(OS, "Exists", "")
#define UNFIT "image-not-scheduled@0 -> "

/* The bits of MIXED. */
enum {
    AMD64 = 1,
    ARM64 = 2,
    WINDOWS_2022 = 4,
};

static const struct assessment_row rows[] = {
    { "with one OS, nothing is unpinned or guessed", POD(""), "", GUESS, LINUXES,
      .fitting = LINUXES },
    { "nor does spec.os need a selector", POD(SPEC_OS("linux")), "", 0, LINUXES },
    { "nor an image", POD(USES("any-linux")), "", GUESS, LINUXES },
    { "with two, the guess is made", POD(""), "os-unpinned -> os=linux", GUESS, .fitting = MIXED },
    { "unless an architecture leaves one", POD(SELECTOR(ARCH, "arm64")), "", GUESS,
      .fitting = "linux/arm64" },
    { "a listed OS refuses it", POD(SPEC_OS("windows")), "os-not-scheduled -> os=windows",
      .fitting = W2022 },

    { "its fields leave no platform, and still call for their selector",
      POD(SPEC_OS("windows") "," USES("w2019")), "no-platform -> os=windows", 0, LINUXES,
      .message = "no others: it is refused for spec.os.name; with a selector, it would wait",
      .fitting = "" },
    { "its selector leaves none, and nothing is guessed",
      POD(SELECTOR(ARCH, "s390x") "," USES("multi")), "no-platform", GUESS,
      .message = "selects another platform\n" },
    { "nor is anything written for its images", POD(SELECTOR(ARCH, "s390x") "," USES("amd64")),
      "no-platform" },
    { "its class leaves none", POD(CLASS("win")), "no-platform", 0, LINUXES,
      .message = "with RuntimeClass win, it selects" },
    { "a retired build leaves none", POD(SELECTOR(BUILD, "10.0.17763")), "no-platform" },
    { "a conflict is still that", POD(SPEC_OS("linux") "," SELECTOR(OS, "windows")), "os-conflict",
      0, LINUXES },
    { "a DaemonSet that selects none has no finding", POD(SELECTOR(OS, "windows")), "", TEMPLATE,
      LINUXES },
    { "but is pinned for when it does", POD(SELECTOR(ARCH, "s390x") "," SYSCTLS), "pin os=linux",
      TEMPLATE, LINUXES },
    { "one that makes pods which are refused has", POD(SPEC_OS("windows")),
      "no-platform -> os=windows", TEMPLATE, LINUXES, .message = "it would make no pods there" },
    { "a named node may be any", POD(BOUND "," SELECTOR(OS, "windows")), "", 0, LINUXES },
    { "and its images still count", POD(BOUND "," SELECTOR(OS, "windows") "," USES("amd64")),
      "image-conflict@0", 0, LINUXES, .message = "its nodes cannot run its images" },
    { "those at fault", POD(BOUND "," SELECTOR(OS, "windows") "," USES_BOTH("w2022", "amd64")),
      "image-conflict@1", 0, LINUXES },
    { "it may be a listed one, which refuses the pod", POD(BOUND "," SPEC_OS("windows")),
      "os-not-scheduled -> os=windows", 0, LINUXES },
    { "a bound pod gets no architecture", POD(BOUND "," USES("amd64")), "", 0, LINUXES,
      .fitting = "linux/amd64" },
    { "a virtual node may be any", POD(TOLERATES_VIRTUAL_NODES "," USES("w2022")),
      "alone=virtual-node", 0, LINUXES },
    { "so may a mirror pod's", POD_WITH(OWNED_BY("Node"), SPEC_OS("windows")), "alone=mirror-pod",
      0, LINUXES },

    { "its images leave none, so nothing is written", POD(USES("amd64")), "image-conflict@0", GUESS,
      "linux/arm64," W2022, .fitting = "" },
    { "but for a guess, which they do not speak against", POD(USES("amd64-anywhere")),
      "image-conflict@0; pin os=linux", GUESS, "linux/arm64,windows/arm64" },
    { "one architecture is left of several", POD(USES("amd64")), UNFIT "arch=amd64", 0, LINUXES,
      .fitting = "linux/amd64" },
    { "several are left, which no selector can say", POD(USES("any-linux")),
      UNFIT "arch!=s390x; fix nothing", 0, LINUXES ",linux/s390x", .fitting = LINUXES },
    { "one of one needs no selector", POD(USES("amd64")), UNFIT "os=linux", 0,
      "linux/amd64," W2022 },
    { "both an OS and an architecture", POD(USES("arm64")), UNFIT "os=linux arch=arm64" },
    { "only listed builds are excluded", POD(USES("w2019")),
      UNFIT "os=windows build!=10.0.20348; fix os=windows", 0, MIXED "," W2019, .fitting = W2019 },
    { "an architecture and a build", POD(EITHER_OS "," USES_BOTH("multi", "amd64-anywhere")),
      "image-not-scheduled@0,1 -> arch=amd64 build!=10.0.17763; fix arch=amd64", 0,
      MIXED "," W2019 },
    { "an image for every listed platform needs nothing", POD(EITHER_OS "," USES("multi")), "",
      .fitting = MIXED },
    { "an image volume's index counts", POD(USES("multi") "," MOUNTS("amd64")),
      "image-not-scheduled@1 -> arch=amd64", 0, LINUXES },
    { "its single manifest is data", POD(USES("multi") "," MOUNTS("one-w2019")), "", 0, LINUXES,
      .fitting = LINUXES },

    { "a set that cannot be expressed is a choice", POD(EITHER_OS "," USES("crossed")),
      UNFIT "os=linux arch=arm64 (a choice); fix nothing",
      .message = "no one selector names just linux/arm64 and " W2022 ", so choose",
      .fitting = "linux/arm64," W2022 },
    { "which is only advised for a finding", POD(EITHER_OS "," USES("crossed")),
      "[image-not-scheduled@0]", .ignored = "image-not-scheduled" },
    { "its example is where the pod runs", POD(EITHER_OS "," USES("crossed")),
      UNFIT "os=windows arch=amd64 build=10.0.20348 (a choice); fix nothing",
      .running = WINDOWS_2022 },
    { "a guess makes the choice", POD(USES("crossed")), "os-unpinned " UNFIT "os=linux arch=arm64",
      GUESS },
    { "a build that NotIn cannot record is a choice",
      POD(USES("w2022") "," SELECTOR(OS, "windows")),
      UNFIT "arch=amd64 build=10.0.20348 (a choice); fix nothing", 0,
      W2022 ",windows/amd64:10.0.14393" },
    { "a DaemonSet's class leaves one OS", POD(CLASS("arm")), "os-not-scheduled -> os=linux",
      TEMPLATE, "linux/arm64," W2022 },
    { "or one architecture", POD(CLASS("arm")),
      "os-not-scheduled -> os=linux arch=arm64 (a choice); fix nothing", TEMPLATE, LINUXES },

    { "a silenced finding is not mended", POD(SPEC_OS("linux")), "[os-not-scheduled]",
      .ignored = "os-not-scheduled" },
    { "another still is", POD(USES("amd64-anywhere")),
      "os-unpinned [image-not-scheduled@0] -> os=linux", GUESS, .ignored = "image-not-scheduled" },
    { "an architecture that was chosen for a guess does not go in without it", POD(USES("crossed")),
      "[os-unpinned] " UNFIT "arch=arm64; fix nothing", GUESS, .ignored = "os-unpinned" },
    { "the pin for EKS is silenced with the finding that it stands for",
      POD(AFFINITY(OS, "In", "'windows'")), "", .ignored = "os-not-scheduled" },

    { "no fix contradicts the namespace's OS", POD(USES("amd64")),
      UNFIT "os=linux arch=amd64; fix nothing", .namespace_selector = OS "=windows" },
    { "or its architecture", POD(USES("amd64")), UNFIT "os=linux arch=amd64; fix nothing",
      .namespace_selector = ARCH " = arm64" },
    { "one that agrees is written", POD(USES("amd64")), UNFIT "os=linux arch=amd64",
      .namespace_selector = ARCH "=amd64," OS "=linux" },
    { "a class that is not at hand may select an architecture",
      POD(USES("amd64") "," CLASS("other")), UNFIT "os=linux arch=amd64; fix os=linux", MANIFEST },

    { "where it runs outweighs the guess", POD(""), "os-unpinned -> os=windows", GUESS,
      .running = WINDOWS_2022 },
    { "on both systems, it should say so", POD(""), "os-unpinned -> os Exists; fix nothing", GUESS,
      .running = AMD64 | WINDOWS_2022 },
    { "a bound pod is advised its own", POD(BOUND), "os-unpinned -> os=linux", .running = ARM64 },
    { "it is no reason to pin one that opts out", POD(EITHER_OS),
      "image-not-scheduled -> arch=amd64", .running = AMD64, .failing = ARM64 },
    { "where it runs outweighs its image", POD(USES("amd64") "," SELECTOR(OS, "linux")), "",
      .running = ARM64, .fitting = LINUXES },
    { "and a doubt", POD(USES("amd64-armv7") "," SELECTOR(OS, "linux")), "", .running = ARM64,
      .fitting = LINUXES },
    { "but not its own fields", POD(SPEC_OS("linux")), "os-not-scheduled -> os=linux",
      .running = WINDOWS_2022, .fitting = LINUXES },
    { "where it fails counts with no image", POD(""), "image-not-scheduled -> os=linux",
      .failing = WINDOWS_2022, .fitting = LINUXES },
    { "and against one", POD(USES("any-linux") "," SELECTOR(OS, "linux")),
      "image-not-scheduled -> arch=amd64", .failing = ARM64 },
    { "running outweighs failing", POD(SELECTOR(OS, "linux")), "", .running = ARM64,
      .failing = ARM64, .fitting = LINUXES },
};

START_TEST(says)
{
    assert_assessed(&rows[_i], MIXED);
}
END_TEST

START_TEST(the_sets_narrow_step_by_step)
{
    const osfilter_assessment *a =
        assessment_of(POD_WITH(EXCLUDED(ARCH "=s390x"), SYSCTLS
                               "," AFFINITY(ARCH, "NotIn", "'s390x'") "," USES("amd64-armv7")),
                      on_platforms(with_images(0), MIXED ",linux/s390x,linux/ppc64le"));
    assert_same("schedulable", names_of(a->platforms, a->schedulable), MIXED ",linux/ppc64le");
    assert_same("admitted", names_of(a->platforms, a->admitted), LINUXES ",linux/ppc64le");
    assert_same("fitting", names_of(a->platforms, a->fitting), "linux/amd64");
    assert_same("doubtful", names_of(a->platforms, a->doubtful), "linux/arm64");
    assert_same("excluded", names_of(a->platforms, a->excluded), "linux/s390x");
    assert_same("left", names_of(a->platforms, a->remedy->platforms), LINUXES);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, says, rows);
    tcase_add_test(tests, the_sets_narrow_step_by_step);
}
