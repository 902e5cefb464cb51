/* Admission in a cluster whose platforms are declared, and what it says of doubts. */
#include "lib/protocol/reviews.h"

#define NOTES(members) "'annotations':{" members "}"
#define NO_ARM LABEL("osfilter/excluded", ARCH "=arm64")

static const struct {
    const char *name;
    const char *platforms; /* NULL for the assumed ones */
    const char *review;
    const char *outcome;
    const char *annotations; /* of the patched object, or NULL for no patch */
    const char *warning;
} rows[] = {
    { "with one OS, nothing is written", LINUXES, NEW_POD(POD(USES("multi"))), "unchanged/pinned" },
    { "but an architecture", LINUXES, NEW_POD(POD(USES("amd64"))), "patched/image",
      "{" NO_ARM "}" },
    { "no platform is warned of, and no image is looked up", LINUXES,
      NEW_POD(POD(SELECTOR(ARCH, "s390x") "," USES("absent"))), "conflict/no-platform", NULL,
      "osfilter: linux/amd64 and linux/arm64 nodes cannot run it, and the cluster has no others: "
      "its nodeSelector or node affinity selects another platform [no-platform]" },
    { "its own fields still get their selector", LINUXES, NEW_POD(POD(SPEC_OS("windows"))),
      "patched/os-field", "{" RECORD("windows", "spec.os.name") "}", "[no-platform]" },
    { "a DaemonSet that makes no pods is no conflict", LINUXES,
      NEW_DAEMON_SET(DAEMON_SET("", POD(SELECTOR(ARCH, "s390x")))), "unchanged/pinned" },
    { "images that leave none get nothing", "linux/arm64,windows/amd64",
      NEW_POD(POD(USES("amd64"))), "conflict/image", NULL, "is built for linux/amd64" },
    { "a choice is named", MIXED, NEW_POD(POD(AFFINITY(OS, "Exists", "") "," USES("crossed"))),
      "unpinned/os-stated", NULL,
      "names just linux/arm64 and windows/amd64:10.0.20348, so choose" },
    { "with no list too", NULL, NEW_POD(POD(AFFINITY(OS, "Exists", "") "," USES("crossed"))),
      "unpinned/os-stated", NULL, "no one selector" },
    { "for which no architecture is written", NULL, NEW_POD(POD(USES("amd64"))), "patched/image",
      "{" RECORD("linux", "image") "}", "linux/arm64 nodes cannot run its images" },
    { "what 1.1 wrote stays while its image bears it out", NULL,
      NEW_POD(POD_WITH(NOTES(NO_ARM), SELECTOR(OS, "linux") "," AFFINITY(
                                          ARCH, "NotIn", "'arm64'") "," USES("amd64"))),
      "unchanged/pinned" },
    { "and no longer", NULL,
      NEW_POD(POD_WITH(NOTES(NO_ARM), SELECTOR(OS, "linux") "," AFFINITY(
                                          ARCH, "NotIn", "'arm64'") "," USES("multi"))),
      "patched/image", "{}", "will remove the exclusions" },
    { "an exact list takes back what it does not need", "linux/amd64," W2022,
      NEW_POD(POD_WITH(NOTES(NO_ARM), SELECTOR(OS, "linux") "," AFFINITY(
                                          ARCH, "NotIn", "'arm64'") "," USES("amd64"))),
      "patched/image", "{}", "will remove the exclusions" },
    { "a label's doubt names the flags", LINUXES,
      NEW_POD(POD(SELECTOR("pool", "a") "," USES("one-amd64"))), "unchanged/pinned", NULL,
      "selects on pool, which may stand for another architecture (if it does not, give "
      "--neutral-label pool or --trust" },
    { "a name's", LINUXES, NEW_POD(POD(USES("app-arm64"))), "unchanged/pinned", NULL,
      "says linux/amd64, but its name says arm64" },
    { "a selection's", LINUXES, NEW_POD(POD(SELECTOR(ARCH, "arm64") "," USES("one-amd64"))),
      "unchanged/pinned", NULL, "the pod selects another" },
    { "a class's", MIXED,
      NEW_POD(POD(SELECTOR(OS, "windows") ",'runtimeClassName':'a'," USES("one-w2019"))),
      "unchanged/pinned", NULL, "RuntimeClass, which may run it on another Windows build" },
    { "a volume is named as one", LINUXES, NEW_POD(POD(USES("multi") "," MOUNTS("absent"))),
      "unchanged/pinned", NULL, "the image absent of volume v" },
    { "a guess from before the list stands", LINUXES,
      NEW_POD(POD_WITH(NOTES(RECORD("linux", "default-os")), SELECTOR(OS, "linux"))),
      "unchanged/pinned" },
    { "an exclusion from before it stands while its image is unread", LINUXES,
      NEW_POD(POD_WITH(NOTES(NO_ARM), AFFINITY(ARCH, "NotIn", "'arm64'") "," USES("broken"))),
      "unchanged/pinned", NULL, "HTTP 429" },
    { "unless it leaves no listed platform", "linux/arm64",
      NEW_POD(POD_WITH(NOTES(NO_ARM), AFFINITY(ARCH, "NotIn", "'arm64'") "," USES("broken"))),
      "patched/image", "{}", "will remove the exclusions" },
    { "an old build that is listed is a platform", "linux/arm64,windows/amd64:10.0.14393",
      NEW_POD(POD_WITH(NOTES(NO_ARM), AFFINITY(ARCH, "NotIn", "'arm64'") "," SELECTOR(
                                          OS, "windows") "," USES("broken"))),
      "unchanged/pinned", NULL, "HTTP 429" },
    { "exclusions go if they leave none of the architectures", USUAL,
      NEW_POD(POD_WITH(
          EXCLUDED(ARCH "=amd64,arm64"),
          SELECTOR(OS, "linux") "," AFFINITY(ARCH, "NotIn", "'amd64','arm64'") "," USES("broken"))),
      "patched/image", "{}", "will remove the exclusions" },
    { "or none of the builds that the pod selects", NULL,
      NEW_POD(POD_WITH(
          EXCLUDED(BUILD "=10.0.17763"),
          SELECTOR(OS, "windows") "," TERMS(TERM(MATCH(BUILD, "In", "'10.0.17763'") "," MATCH(
              BUILD, "NotIn", "'10.0.17763'"))) "," USES("broken"))),
      "patched/image", "{}", "will remove the exclusions" },
    { "a bound pod keeps its exclusions", LINUXES,
      NEW_POD(POD_WITH(NOTES(NO_ARM),
                       AFFINITY(ARCH, "NotIn", "'arm64'") "," USES("multi") ",'nodeName':'n'")),
      "unchanged/pinned" },
    { "a bound pod's own field outweighs an earlier guess", MIXED,
      NEW_POD(POD_WITH(NOTES(RECORD("linux", "default-os")),
                       SELECTOR(OS, "linux") "," SPEC_OS("windows") ",'nodeName':'n'")),
      "patched/os-field", "{" RECORD("windows", "spec.os.name") "}", "will set nodeSelector" },
};

START_TEST(admits)
{
    const osfilter_options options = on_platforms(with_images(OSFILTER_LINUX), rows[_i].platforms);
    const struct admitted result =
        admit_with(requoted("%s", rows[_i].review), &options, OSFILTER_DENY_CONFLICTS);
    assert_same(rows[_i].name, result.outcome, rows[_i].outcome);
    assert_json(rows[_i].name, member_at(result.patched, "metadata.annotations"),
                rows[_i].annotations);
    assert_same(rows[_i].name, result.denial, NULL);
    if (rows[_i].warning)
        assert_contains(rows[_i].name, result.warning, rows[_i].warning);
    else
        assert_same(rows[_i].name, result.warning, NULL);
}
END_TEST

/* With no other option, the reader passes over most of a pod. */
static const char *const placed_pods[] = {
    POD(SELECTOR(OS, "windows") ",'nodeName':'n'"),
    POD_WITH("'ownerReferences':[{'kind':'DaemonSet'}]", SELECTOR(OS, "windows")),
};

START_TEST(a_pod_that_has_its_node_is_not_warned_of)
{
    const osfilter_options options = on_platforms(assuming(0), LINUXES);
    const char *review = requoted(NEW_POD("%s"), placed_pods[_i]);
    assert_same(review, admit_with(review, &options, 0).warning, NULL);
}
END_TEST

START_TEST(an_answer_with_a_caveat_is_used_and_told)
{
    static const osfilter_image_platform platform = { { "windows", 7 } };
    osfilter_image_fields old = { sizeof old, 0, { "a", 1 }, &platform, 1, .caveat.len = 1 };
    osfilter_images *images = new_images();
    require(osfilter_images_put_fields(images, &old, NULL) == OSFILTER_ERROR_ARGUMENT);
    old.caveat = (osfilter_text){ WITH_LEN("HTTP 503") };
    require(osfilter_images_put_fields(images, &old, NULL) == OSFILTER_OK);

    const osfilter_options options = { sizeof options, .images = images };
    const struct admitted result = admit_with(requoted(NEW_POD(POD(USES("a")))), &options, 0);
    assert_same("the outcome", result.outcome, "patched/image");
    assert_contains("the warning", result.warning,
                    "earlier answer for the image a of container a: HTTP 503");
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, admits, rows);
    ADD_ROWS(tests, a_pod_that_has_its_node_is_not_warned_of, placed_pods);
    tcase_add_test(tests, an_answer_with_a_caveat_is_used_and_told);
}
