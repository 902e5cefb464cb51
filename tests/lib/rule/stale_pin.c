/* When a marked pin is stale, when it is lifted unasked, and what a DaemonSet's remedy costs. */
#include "lib/rule/assessments.h"

#define AT(arch) "'nodeSelector':{" LABEL(OS, "linux") "," LABEL(ARCH, arch) "}"
#define PINNED(image) USES(image) "," AT("amd64")
#define TWO "linux/amd64,linux/arm64"
#define THREE TWO ",linux/s390x"
#define LIFTED "stale-pin -> lift; pin nothing"

static const struct assessment_row pins[] = {
    { "images that gained an architecture", POD(PINNED("any-linux")), LIFTED, MARKED,
      .message = "linux/arm64 nodes can now run its images, but it is still pinned to amd64\n" },
    { "a pin with no mark is the user's", POD(PINNED("any-linux")), "" },
    { "images that gained none", POD(PINNED("amd64")), "", MARKED },
    { "one of two that gained none", POD(USES_BOTH("any-linux", "amd64") "," AT("amd64")), "",
      MARKED },
    { "an architecture that is not listed", POD(PINNED("any-linux")), "", MARKED, "linux/amd64" },
    { "a mark with no pin", POD(USES("any-linux") "," SELECTOR(OS, "linux")), "", MARKED },
    { "a silenced rule lifts nothing", POD(PINNED("any-linux")), "[stale-pin]", MARKED,
      .ignored = "stale-pin" },
    { "its own affinity still keeps it off",
      POD(PINNED("any-linux") "," AFFINITY(ARCH, "In", "'amd64'")), "", MARKED },
    { "a pod that has its node", POD(PINNED("any-linux") "," BOUND), "", MARKED },
    { "one that is seen to fail there", POD(PINNED("any-linux")), "", MARKED, TWO, .failing = 2 },

    { "an unread image", POD(USES_BOTH("any-linux", "broken") "," AT("amd64")), "", MARKED },
    { "one that is not looked up", POD(USES_BOTH("any-linux", "auto") "," AT("amd64")), "",
      MARKED },
    { "a fallback is no proof", POD(PINNED("amd64-armv7")), "", MARKED },
    { "nor is a doubt that the pin hides",
      POD(USES("one-amd64") ",'nodeSelector':{'pool':'a'," LABEL(OS, "linux") "," LABEL(
          ARCH, "amd64") "}"),
      "", MARKED },
    { "nor one that it raises", POD(PINNED("one-arm64")), "image-doubtful@0", MARKED },
    { "a doubt where it is pinned stops it too", POD(PINNED("arm64-386")), "image-doubtful@0",
      MARKED },

    { "a third architecture needs affinity, which is not written", POD(PINNED("any-linux")),
      "stale-pin -> lift arch!=s390x; fix nothing", MARKED, THREE },
    { "with that affinity the pin is lifted",
      POD(PINNED("any-linux") "," AFFINITY(ARCH, "NotIn", "'s390x'")), LIFTED, MARKED, THREE },
    { "silencing the error does not let it land there", POD(PINNED("any-linux")),
      "stale-pin -> lift arch!=s390x; fix nothing", MARKED, THREE,
      .ignored = "image-not-scheduled" },
    { "images that moved to the other are pinned anew", POD(PINNED("arm64")),
      "image-conflict@0 stale-pin -> lift arch=arm64; pin nothing", MARKED },
    { "a pin to what has left the list", POD(PINNED("any-linux")), "no-platform " LIFTED, MARKED,
      "linux/arm64" },

    { "a pin that stood for the OS too", POD(USES("any-linux") "," SELECTOR(ARCH, "arm64")),
      "stale-pin -> lift os=linux; pin nothing", MARKED },
    { "is kept if no OS can be written", POD(USES("multi") "," SELECTOR(ARCH, "arm64")),
      "stale-pin -> lift os=?; fix nothing", MARKED, TWO "," W2022 },
    { "one that had both systems keeps them",
      POD(USES("multi") "," SELECTOR(ARCH, "amd64") "," AFFINITY(OS, "Exists", "")), LIFTED, MARKED,
      TWO "," W2022 },
    { "nothing is gained where one platform must be chosen",
      POD(USES("crossed") "," SELECTOR(ARCH, "arm64") "," AFFINITY(OS, "Exists", "")), "", MARKED },

    { "a class that is not at hand", POD(PINNED("any-linux") "," CLASS("other")), "",
      MARKED | MANIFEST },
    { "a class with the same selector", POD(USES("any-linux") "," AT("arm64") "," CLASS("arm")), "",
      MARKED | TEMPLATE },
    { "a class with another", POD(PINNED("any-linux") "," CLASS("pooled")), LIFTED, MARKED },
};

START_TEST(is_lifted_only_with_proof)
{
    assert_assessed(&pins[_i], USUAL);
}
END_TEST

START_TEST(nothing_is_lifted_for_an_assumed_list)
{
    assert_assessed(&(struct assessment_row){ "assumed", POD(PINNED("any-linux")), "", MARKED },
                    NULL);
}
END_TEST

#define WITHOUT " nodes will run without this DaemonSet"
#define REBUILD "; the other way is to rebuild its images for "

static const struct assessment_row cautions[] = {
    { "an architecture", POD(USES("amd64")), "image-not-scheduled@0 -> arch=amd64", TEMPLATE,
      .caution = "linux/arm64" WITHOUT REBUILD "them" },
    { "no other pod has one", POD(USES("amd64")), "image-not-scheduled@0 -> arch=amd64",
      .caution = "" },
    { "nor a DaemonSet that loses nothing", POD(PINNED("amd64")), "", TEMPLATE, .caution = "" },
    { "no image mends a field", POD(SYSCTLS), "os-not-scheduled -> os=linux", TEMPLATE,
      TWO "," W2022, .caution = W2022 WITHOUT },
    { "both at once", POD(SYSCTLS "," USES("amd64")),
      "os-not-scheduled image-not-scheduled@0 -> os=linux arch=amd64", TEMPLATE, TWO "," W2022,
      .caution = "linux/arm64 and " W2022 WITHOUT REBUILD "linux/arm64" },
    { "an OS that is written as the pin goes", POD(USES("any-linux") "," SELECTOR(ARCH, "amd64")),
      "image-not-scheduled@0 stale-pin -> lift os=linux; pin os=linux", TEMPLATE | MARKED,
      TWO "," W2022, .caution = W2022 WITHOUT REBUILD "them" },
    { "a pin that is moved", POD(PINNED("arm64")),
      "image-conflict@0 stale-pin -> lift arch=arm64; pin nothing", TEMPLATE | MARKED,
      .caution = "linux/amd64" WITHOUT REBUILD "them" },
};

START_TEST(a_daemon_set_is_told_which_nodes_it_loses)
{
    assert_assessed(&cautions[_i], TWO);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, is_lifted_only_with_proof, pins);
    tcase_add_test(tests, nothing_is_lifted_for_an_assumed_list);
    ADD_ROWS(tests, a_daemon_set_is_told_which_nodes_it_loses, cautions);
}
