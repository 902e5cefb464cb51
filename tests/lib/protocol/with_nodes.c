/* Admission where the list is `nodes`, as the chart has it. */
#include "lib/protocol/additions.h"

#define ONLY_AMD64 AMD("a", "")
#define WITH_WINDOWS BOTH_IN_POOL "," WIN("20348")
#define CONTROL_PLANE AMD("a", TAINTED("NoSchedule")) "," ARM("a", "")
#define IN_POOL SELECTOR("pool", "a")
#define RENAMED ",'hostname':'new'"
#define KEPT_OFF(arch, spec) \
    POD_WITH(EXCLUDED(ARCH "=" arch), AFFINITY(ARCH, "NotIn", "'" arch "'") "," spec)
#define NO_ARM ARCH "=arm64"
#define NO_AMD ARCH "=amd64"
#define LINUX_BY_IMAGE "linux(image)"

static const struct {
    const char *name;
    const char *nodes;
    const char *review;
    const char
        *ours; /* the pin, its reason and the exclusions that the pod or template ends with */
    const char *warning; /* a part of it; NULL for none */
    osfilter_systems default_os;
} rows[] = {
    { "an amd64 image is kept off arm64", BOTH_IN_POOL, NEW_POD(POD(USES("amd64"))), NO_ARM },
    { "a Linux one off Windows", ONLY_AMD64 "," WIN("20348"), NEW_POD(POD(USES("any-linux"))),
      LINUX_BY_IMAGE },
    { "with one platform, a pod that names no OS is not changed", ONLY_AMD64,
      NEW_POD(POD(USES_BOTH("arm64", "absent"))), "" },
    { "one that does is pinned", ONLY_AMD64, NEW_POD(POD(SPEC_OS("linux"))),
      "linux(spec.os.name)" },
    { "and the guess is made", ONLY_AMD64, NEW_POD(POD(USES("absent"))), "linux(default-os)", NULL,
      OSFILTER_LINUX },
    { "reading an image does not cost a pod that pin", BOTH_IN_POOL,
      NEW_POD(POD(USES("any-linux"))), LINUX_BY_IMAGE, NULL, OSFILTER_LINUX },

    { "a pool with both architectures", BOTH_IN_POOL, NEW_POD(POD(USES("one-amd64") "," IN_POOL)),
      NO_ARM },
    { "a pool with only the other", AMD("b", "") "," ARM("a", ""),
      NEW_POD(POD(USES("one-amd64") "," IN_POOL)), "", "[image-doubtful]" },
    { "a tainted control plane", CONTROL_PLANE, NEW_POD(POD(USES("one-amd64"))), "",
      "[image-doubtful]" },
    { "a fallback", BOTH_IN_POOL, NEW_POD(POD(USES("amd64-armv7"))), NO_ARM },
    { "which a DaemonSet keeps", BOTH_IN_POOL,
      NEW_DAEMON_SET(DAEMON_SET("", POD(USES("amd64-armv7")))), "", "32-bit code" },
    { "a pod that is tied to the wrong Node is told, and still excluded", BOTH_IN_POOL,
      NEW_POD(POD(USES("amd64") "," SELECTOR(HOST, "arm-a"))), NO_ARM,
      "change the image [image-conflict]" },
    { "an exclusion from earlier in the request goes if its doubt now stands",
      AMD("b", "") "," ARM("a", ""), NEW_POD(KEPT_OFF("arm64", USES("one-amd64") "," IN_POOL)), "",
      "will remove the exclusions" },
    { "so does one from a dump", CONTROL_PLANE, NEW_POD(KEPT_OFF("arm64", USES("one-amd64"))), "",
      "will remove the exclusions" },

    { "a gated pod gets no settled exclusion", BOTH_IN_POOL,
      NEW_POD(POD(USES("one-amd64") "," GATED "," TERMS(TERM(NOT_2019)))), "" },
    { "but one that was never in doubt", BOTH_IN_POOL,
      NEW_POD(POD(USES("amd64") "," GATED "," TERMS(TERM(NOT_2019)))), NO_ARM },
    { "lifting the last gate settles it", BOTH_IN_POOL,
      CHANGED_POD(POD(GATED), POD(USES("one-amd64") "," IN_POOL)), NO_ARM },
    { "among the Nodes that the queue chose", AMD("b", "") "," ARM("a", ""),
      CHANGED_POD(POD(GATED), POD(USES("one-amd64") "," IN_POOL)), "", "[image-doubtful]" },

    { "a DaemonSet keeps its pin once the other OS has left", BOTH_IN_POOL,
      UPDATE(BY_IMAGE("linux", USES("any-linux")), POD(USES("any-linux") RENAMED)),
      LINUX_BY_IMAGE },
    { "and once its own has", BOTH_IN_POOL,
      UPDATE(BY_IMAGE("windows", USES("w2022")), POD(USES("w2022") RENAMED)), "windows(image)",
      "[image-conflict]" },
    { "and for a new image", BOTH_IN_POOL,
      UPDATE(BY_IMAGE("linux", USES("amd64")), POD(USES("any-linux"))), LINUX_BY_IMAGE },
    { "unless that is for both", BOTH_IN_POOL,
      UPDATE(BY_IMAGE("linux", USES("amd64")), POD(USES("multi"))), "" },
    { "the same one may have fitted no build that was listed", BOTH_IN_POOL,
      UPDATE(BY_IMAGE("linux", USES("multi")), POD(USES("multi") RENAMED)), LINUX_BY_IMAGE },
    { "whatever else it says of the OS", ONLY_AMD64,
      UPDATE(BY_IMAGE("linux", USES("amd64")), POD(USES("amd64") "," TERMS(TERM(NOT_2019)))),
      LINUX_BY_IMAGE },
    { "a new one may be for the other OS", BOTH_IN_POOL,
      UPDATE(BY_IMAGE("windows", USES("w2022")), POD(USES("any-linux"))), "" },
    { "or the template names its node", BOTH_IN_POOL,
      UPDATE(BY_IMAGE("linux", USES("amd64")), POD(USES("w2022") "," BOUND)), "",
      "[image-conflict]" },
    { "a guess is kept too", BOTH_IN_POOL,
      UPDATE(GUESSED(USES("multi")), POD(USES("multi") RENAMED)), "linux(default-os)" },
    { "an image's pin takes its place where both are listed", WITH_WINDOWS,
      UPDATE(GUESSED(USES("multi")), POD(USES("any-linux"))), LINUX_BY_IMAGE },
    { "with one platform it keeps all", ONLY_AMD64,
      UPDATE(OFF_ARM(USES("amd64")), POD(USES("amd64") RENAMED)), LINUX_BY_IMAGE " " NO_ARM },
    { "for a new image too", ONLY_AMD64, UPDATE(OFF_ARM(USES("amd64")), POD(USES("one-amd64"))),
      LINUX_BY_IMAGE " " NO_ARM },
    { "but an image that is not read is kept off nothing that is listed", ONLY_AMD64,
      UPDATE(KEPT_OFF("amd64", USES("arm64")), POD(USES("amd64"))), "" },
    { "it keeps the exclusion of a platform that has left", ONLY_AMD64 "," WIN("20348"),
      UPDATE(OFF_ARM(USES("amd64")), POD(USES("amd64") RENAMED)), LINUX_BY_IMAGE " " NO_ARM },
    { "one that a Node had settled too", ONLY_AMD64 "," WIN("20348"),
      UPDATE(OFF_ARM(USES("one-amd64") "," CLASS("pooled")), POD(USES("one-amd64") "," IN_POOL)),
      LINUX_BY_IMAGE " " NO_ARM },
    { "though Windows has that architecture", ARM("a", "") "," WIN("20348"),
      UPDATE(KEPT_OFF("amd64", USES("one-arm64")), POD(USES("one-arm64") RENAMED)),
      LINUX_BY_IMAGE " " NO_AMD },
    { "unless a new image runs there", ONLY_AMD64 "," WIN("20348"),
      UPDATE(OFF_ARM(USES("amd64")), POD(USES("any-linux"))), LINUX_BY_IMAGE },
    { "or may, by a fallback", ONLY_AMD64 "," WIN("20348"),
      UPDATE(OFF_ARM(USES("amd64")), POD(USES("amd64-armv7"))), LINUX_BY_IMAGE },
    { "or by its name", ONLY_AMD64 "," WIN("20348"),
      UPDATE(OFF_ARM(USES("amd64")), POD(USES("app-arm64"))), LINUX_BY_IMAGE },
    { "it stays off the others once its own architecture has left", ONLY_AMD64 "," WIN("20348"),
      UPDATE(KEPT_OFF("amd64", USES("arm64")), POD(USES("arm64") RENAMED)), NO_AMD,
      "[image-conflict]" },
    { "or the one that settled its doubt", ARM("a", "") "," WIN("20348"),
      UPDATE(OFF_ARM(USES("one-amd64")), POD(USES("one-amd64") "," IN_POOL)),
      LINUX_BY_IMAGE " " NO_ARM },
    { "a pod does not, as its image may be falsely labelled", ARM("a", "") "," WIN("20348"),
      NEW_POD(KEPT_OFF("arm64", USES("one-amd64") "," IN_POOL)), LINUX_BY_IMAGE,
      "[image-doubtful]" },
    { "nor does a DaemonSet while the doubt can be settled anew", AMD("b", "") "," ARM("a", ""),
      UPDATE(KEPT_OFF("arm64", USES("one-amd64")), POD(USES("one-amd64") "," IN_POOL)), "",
      "[image-doubtful]" },
    { "it stays off them with a new image too", ONLY_AMD64 "," WIN("20348"),
      UPDATE(KEPT_OFF("amd64", USES("arm64")), POD(USES("one-arm64"))), NO_AMD,
      "[image-conflict]" },
    { "whatever the other OS would run", ONLY_AMD64 "," LINUX_ON("s390x", "z", "a", ""),
      UPDATE(POD_WITH(NOTES(RECORD("linux", "default-os") "," LABEL("osfilter/excluded", NO_AMD)),
                      ON_LINUX "," AFFINITY(ARCH, "NotIn", "'amd64'") "," USES("crossed")),
             POD(USES("crossed") RENAMED)),
      "linux(default-os) " NO_AMD, "[image-conflict]" },
    { "even where that is listed", ONLY_AMD64 "," WIN("20348"),
      UPDATE(POD_WITH(NOTES(RECORD("linux", "default-os") "," LABEL("osfilter/excluded", NO_AMD)),
                      ON_LINUX "," AFFINITY(ARCH, "NotIn", "'amd64'") "," USES("crossed")),
             POD(USES("crossed") RENAMED)),
      "linux(default-os) " NO_AMD, NULL, OSFILTER_LINUX },
    { "a hint moves it there, and off the other builds",
      LINUX_ON("s390x", "z", "a", "") "," WIN("17763") "," WIN("20348"),
      UPDATE(GUESSED(USES("multi")), POD(USES("multi") ",'securityContext':{'windowsOptions':{}}")),
      "windows(image) " BUILD "=10.0.17763", NULL, OSFILTER_LINUX },
    { "and so does a new image", ONLY_AMD64 "," WIN("20348"),
      UPDATE(GUESSED(USES("multi")), POD(USES("crossed"))), "windows(image)", NULL,
      OSFILTER_LINUX },
    { "it stays off other builds once its own has left", ONLY_AMD64 "," WIN("20348"),
      UPDATE(POD_WITH(NOTES(RECORD("windows", "image") "," LABEL("osfilter/excluded",
                                                                 BUILD "=10.0.20348")),
                      SELECTOR(OS, "windows") "," AFFINITY(BUILD, "NotIn",
                                                           "'10.0.20348'") "," USES("w2019")),
             POD(USES("w2019") RENAMED)),
      "windows(image) " BUILD "=10.0.20348", "[image-conflict]" },
    { "a build that has left is kept only while the image does not fit it",
      ONLY_AMD64 "," WIN("20348"),
      UPDATE(POD_WITH(NOTES(NO_2019_RECORD), TERMS(TERM(NOT_2019)) "," USES("w2022")),
             POD(USES("amd64-anywhere"))),
      "" },
};

static const char *ours_in(json_t *object)
{
    json_t *template = member_at(object, "spec.template");
    json_t *notes = member_at(template ? template : object, "metadata.annotations");
    const char *os = json_string_value(json_object_get(notes, "osfilter/added-os"));
    const char *reason = json_string_value(json_object_get(notes, "osfilter/reason"));
    const char *excluded = json_string_value(json_object_get(notes, "osfilter/excluded"));
    return formatted("%s%s%s", os ? formatted("%s(%s)", os, reason) : "", os && excluded ? " " : "",
                     excluded ? excluded : "");
}

START_TEST(admits)
{
    const osfilter_options options =
        in_cluster(with_images(rows[_i].default_os), "nodes", rows[_i].nodes);
    const char *review = requoted("%s", rows[_i].review);
    const struct admitted result = admit_with(review, &options, OSFILTER_DENY_CONFLICTS);
    assert_same(
        rows[_i].name,
        ours_in(result.patched ? result.patched : member_at(tree_of(review), "request.object")),
        rows[_i].ours);
    assert_same(rows[_i].name, result.denial, NULL);
    if (rows[_i].warning)
        assert_contains(rows[_i].name, result.warning, rows[_i].warning);
    else
        assert_same(rows[_i].name, result.warning, NULL);
}
END_TEST

START_TEST(with_one_platform_no_image_is_listed)
{
    const osfilter_options options =
        in_cluster(with_images(0), "nodes", _i ? BOTH_IN_POOL : AMD("a", "") "," AMD("b", ""));
    const char *review = requoted(NEW_POD(POD(USES("absent"))));
    osfilter_reply *reply;
    require(osfilter_admission_review(WITH_LEN(review), &options, OSFILTER_STOP_FOR_IMAGES, &reply,
                                      NULL) == OSFILTER_OK);
    assert_same("the image", osfilter_reply_missing_image(reply, 0, NULL), _i ? "absent" : NULL);
    osfilter_reply_free(reply);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, admits, rows);
    tcase_add_loop_test(tests, with_one_platform_no_image_is_listed, 0, 2);
}
