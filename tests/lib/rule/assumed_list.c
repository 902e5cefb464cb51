/* Assessments for a cluster of which nothing is known. */
#include "lib/protocol/reviews.h"
#include "lib/random_objects.h"
#include "lib/rule/assessments.h"

#define ON_LINUX SELECTOR(OS, "linux")
#define UNFIT "image-not-scheduled@0 -> "

static const struct assessment_row rows[] = {
    { "a missing architecture is found and advised, but not written",
      POD(USES("amd64") "," ON_LINUX), UNFIT "arch=amd64; fix nothing",
      .message = "linux/arm64 nodes cannot run" },
    { "the OS is written", POD(USES("amd64")), UNFIT "os=linux arch=amd64; fix os=linux" },
    { "a fallback is a doubt", POD(USES("amd64-armv7") "," ON_LINUX), "image-doubtful@0" },
    { "and so is a pool", POD(USES("one-amd64") "," SELECTOR("pool", "a")),
      "image-not-scheduled@0 image-doubtful@0 -> os=linux" },
    { "Windows on arm64 is not assumed",
      POD(AFFINITY(BUILD, "NotIn", "'10.0.17763'") "," USES("multi")), "" },

    { "a pod may select another architecture", POD(SELECTOR(ARCH, "s390x") "," USES("s390x")), "",
      .fitting = "linux/s390x" },
    { "and is then held against it", POD(SELECTOR(ARCH, "s390x") "," USES("amd64")),
      "image-conflict@0", .message = "linux/s390x nodes cannot" },
    { "or another Windows", POD(SPEC_OS("windows") "," SELECTOR(ARCH, "arm64")),
      "os-not-scheduled -> os=windows" },
    { "or another build", POD(SELECTOR(BUILD, "10.0.14393") "," USES("w2016")), "",
      .fitting = "windows/amd64:10.0.14393" },
    { "and is held against that too", POD(SELECTOR(BUILD, "10.0.27000") "," USES("w2019")),
      "image-conflict@0" },
    { "by affinity",
      POD(AFFINITY(BUILD, "In", "'10.0.14393'") "," SELECTOR(OS, "windows") "," USES("w2016")),
      "" },
    { "an architecture that no node reports is not judged",
      POD(SELECTOR(ARCH, "x64") "," USES("amd64")), "" },
    { "nor is such a build", POD(SELECTOR(BUILD, "ltsc2022") "," USES("w2019")), "" },

    { "an image may be built for another architecture", POD(USES("s390x") "," ON_LINUX), "",
      .fitting = "linux/s390x" },
    { "which still says its OS", POD(USES("s390x")), UNFIT "os=linux" },
    { "and is not taken for a Windows one beside a Windows entry", POD(USES("s390x-windows")),
      "os-unpinned -> os=?; fix nothing" },
    { "or for an earlier Windows", POD(USES("w2016")), UNFIT "os=windows",
      .fitting = "windows/amd64:10.0.14393" },
    { "or a later one", POD(USES("w2030") "," SELECTOR(OS, "windows")), "" },
    { "but not for what the pod rules out", POD(USES("s390x") "," SELECTOR(ARCH, "arm64")),
      "image-conflict@0" },
    { "nor for what another image lacks", POD(USES_BOTH("s390x", "amd64")), "image-conflict@0,1" },

    { "a field pins a pod that only an unlisted platform would refuse",
      POD(SYSCTLS "," SELECTOR(ARCH, "arm64")), "pin os=linux" },
    { "so does the guess", POD(SELECTOR(ARCH, "arm64")), "pin os=linux", GUESS },
    { "which is silenced as os-unpinned", POD(SELECTOR(ARCH, "arm64")), "", GUESS,
      .ignored = "os-unpinned" },
};

START_TEST(says)
{
    assert_assessed(&rows[_i], NULL);
}
END_TEST

START_TEST(the_list_that_a_host_makes_is_the_same)
{
    osfilter_platforms *list;
    require(osfilter_platforms_assume(&list, NULL) == OSFILTER_OK);
    osfilter_options options = with_images(0);
    assert_same("the names", names_of(list, UINT64_MAX), names_of(options.platforms, UINT64_MAX));
    options.platforms = list;
    const osfilter_assessment *a = assessment_of(POD(USES("s390x")), options);
    assert_same("what it adds comes last", names_of(a->platforms, UINT64_MAX),
                formatted("%s,linux/s390x", names_of(list, UINT64_MAX)));
    osfilter_platforms_free(list);
}
END_TEST

START_TEST(a_pod_that_names_many_builds_is_held_against_the_first)
{
    const char *builds = "'10.0.30000'";
    for (int i = 1; i < 100; i++)
        builds = formatted("%s,'10.0.%d'", builds, 30000 + i);
    const osfilter_assessment *a = assessment_of(
        formatted(POD(SELECTOR(ARCH, "amd64") "," AFFINITY(BUILD, "In", "%s")), builds),
        assuming(0));
    assert_number("builds", __builtin_popcountll(a->fitting), 8);
}
END_TEST

static bool has_architecture(const osfilter_remedy *remedy)
{
    return strstr(dump_of(with_remedy(tree_of(requoted(POD(""))), remedy)), ARCH);
}

START_TEST(it_finds_what_the_list_spelled_out_finds_and_writes_no_architecture)
{
    seed_random(1);
    size_t compared = 0, withheld = 0;
    for (int i = 0; i < 600; i++) {
        const char *pod = dump_of(random_pod());
        const osfilter_options spelled = with_images(random_below(2) ? OSFILTER_LINUX : 0),
                               assumed = on_platforms(spelled, NULL);
        const osfilter_assessment *a = assessment_of(pod, assumed),
                                  *exact = assessment_of(pod, spelled);
        json_t *patched = admit_with(requoted(NEW_POD("%s"), pod), &assumed, 0).patched;
        const char *record = dump_of(member_at(patched, "metadata.annotations"));
        ck_assert_msg(!has_architecture(a->fix) && !has_architecture(a->preventive_fix) &&
                          !(record && strstr(record, ARCH)),
                      "%s gets an architecture", pod);
        withheld += has_architecture(exact->fix);

        if (!exact->admitted ||
            strcmp(names_of(a->platforms, UINT64_MAX), names_of(exact->platforms, UINT64_MAX)) != 0)
            continue;
        compared++;
        assert_same(pod, messages_of(a), messages_of(exact));
        assert_number(pod, a->fitting, exact->fitting);
        assert_number(pod, a->doubtful, exact->doubtful);
        assert_number(pod, a->remedy->platforms, exact->remedy->platforms);
    }
    ck_assert_uint_gt(compared, 200);
    ck_assert_uint_gt(withheld, 10);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, says, rows);
    tcase_add_test(tests, the_list_that_a_host_makes_is_the_same);
    tcase_add_test(tests, a_pod_that_names_many_builds_is_held_against_the_first);
    tcase_add_test(tests, it_finds_what_the_list_spelled_out_finds_and_writes_no_architecture);
}
