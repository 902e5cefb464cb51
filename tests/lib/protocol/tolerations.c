/* Admission where the nodes of an architecture are tainted. */
#include "lib/protocol/additions.h"

#define TAINT(arch) "'taints':[{'key':'" ARCH "','value':'" arch "','effect':'NoSchedule'}]"
#define ONLY_AMD64 AMD("a", "")
#define ONLY_ARM64 ARM("a", TAINT("arm64"))
#define MOVING ONLY_AMD64 "," ONLY_ARM64
#define WINDOWS_ON_ARM                                                                            \
    WHOLE_NODE("w", LABEL(OS, "windows") "," LABEL(ARCH, "arm64") "," LABEL(BUILD, "10.0.20348"), \
               "")

#define WRITTEN(key, operator, value, effect) \
    "{'key':'" key "','operator':'" operator"','value':'" value "','effect':'" effect "'}"
#define FOR(arch) WRITTEN(ARCH, "Equal", arch, "NoSchedule")
#define OURS FOR("arm64")
#define OTHER "{'key':'k','operator':'Exists'}"
#define LIST(items) "'tolerations':[" items "]"
#define ARM64 ARCH "=arm64"
#define RECORDED(value) LABEL("osfilter/tolerated", value)
#define CARRYING(items, spec) POD_WITH(NOTES(RECORDED(ARM64)), LIST(items) "," spec)
#define OWN(items, spec) POD(LIST(items) "," spec)
#define BOTH USES("any-linux")
#define IN_POOL SELECTOR("pool", "a")

/* The last but two fields of a row. */
#define GIVEN "[" OURS "]", ARM64
#define NONE NULL, NULL

static const struct {
    const char *name;
    const char *nodes;
    const char *review;
    const char *outcome;
    const char *tolerations; /* that the pod or template ends with */
    const char *record;
    const char *warning; /* a part of it; NULL for none */
    const char *excluded;
} rows[] = {
    { "every image runs there", MOVING, NEW_POD(POD(BOTH)), "patched/toleration", GIVEN },
    { "it goes after the pod's own", MOVING, NEW_POD(OWN(OTHER, BOTH)), "patched/toleration",
      "[" OTHER "," OURS "]", ARM64 },
    { "a null list is an absent one", MOVING, NEW_POD(POD("'tolerations':null," BOTH)),
      "patched/toleration", GIVEN },
    { "one image does not", MOVING, NEW_POD(POD(USES_BOTH("any-linux", "amd64"))), "patched/image",
      NONE, NULL, ARM64 },
    { "one cannot be read", MOVING, NEW_POD(POD(USES_BOTH("any-linux", "broken"))),
      "unchanged/pinned", NONE, "HTTP 429; so it gives no toleration for " ARM64 },
    { "one is a placeholder", MOVING, NEW_POD(POD(USES_BOTH("any-linux", "auto"))),
      "unchanged/pinned", NONE, "no toleration" },
    { "one is never pulled", MOVING,
      NEW_POD(POD(BOTH ",'initContainers':[{'image':'any-linux','imagePullPolicy':'Never'}]")),
      "unchanged/pinned", NONE, "no toleration" },
    { "a fallback is no proof", MOVING, NEW_POD(POD(USES("amd64-armv7"))), "patched/image", NONE,
      NULL, ARM64 },
    { "nor is a name", MOVING, NEW_POD(POD(USES("app-arm64"))), "unchanged/pinned", NONE,
      "[image-doubtful]" },
    { "a pod that selects another architecture has no use for it", MOVING,
      NEW_POD(POD(BOTH "," SELECTOR(ARCH, "amd64"))), "unchanged/pinned", NONE },
    { "one that its kubelet would refuse gets none", MOVING,
      NEW_POD(POD(BOTH "," SPEC_OS("windows"))), "patched/os-field", NONE, "[no-platform]" },
    { "its pin keeps it off the other OS's nodes of that architecture", MOVING "," WINDOWS_ON_ARM,
      NEW_POD(POD(BOTH)), "patched/image", GIVEN },
    { "but where nothing does, it gets none", MOVING "," WINDOWS_ON_ARM "," WIN("20348"),
      NEW_POD(POD(USES("multi"))), "unpinned/no-default", NONE, "[image-not-scheduled]" },

    { "the pool may have no Node yet", ONLY_AMD64, NEW_POD(POD(BOTH)), "patched/toleration",
      GIVEN },
    { "and the pod may ask for it", ONLY_AMD64, NEW_POD(POD(BOTH "," SELECTOR(ARCH, "arm64"))),
      "conflict/no-platform", GIVEN, "[no-platform]" },
    { "it may be the only one left", ONLY_ARM64, NEW_POD(POD(BOTH)), "patched/toleration", GIVEN },
    { "where a pod that cannot run is told", ONLY_ARM64, NEW_POD(POD(USES("amd64"))),
      "conflict/image", NONE, "[image-conflict]" },

    { "the toleration opens the Node that settles a doubt", MOVING,
      NEW_POD(POD(USES("one-arm64") "," IN_POOL)), "patched/image", GIVEN, NULL, ARCH "=amd64" },
    { "unless another taint keeps the pod off", ONLY_AMD64 "," ARM("a", TAINTED("NoSchedule")),
      NEW_POD(POD(USES("one-arm64"))), "patched/toleration", GIVEN, "[image-doubtful]" },
    { "one that is taken back opens none",
      ONLY_ARM64 "," LINUX_ON("s390x", "z", "a", "") "," AMD("a", TAINT("amd64")),
      NEW_POD(POD_WITH(NOTES(RECORDED(ARCH "=amd64")), LIST(FOR("amd64")) "," USES("one-amd64"))),
      "patched/toleration", "[]", NULL, "[image-doubtful]" },
    { "the pod's own does", ONLY_ARM64 "," AMD("a", TAINT("amd64")),
      NEW_POD(CARRYING(OURS "," FOR("amd64"), USES("one-amd64"))), "patched/image",
      "[" FOR("amd64") "]", NULL, "will remove the toleration", ARM64 },
    { "even beside one of ours", MOVING, NEW_POD(CARRYING(OURS "," OURS, USES("one-arm64"))),
      "patched/image", "[" OURS "]", NULL, "will remove the toleration", ARCH "=amd64" },

    { "a pod that has it needs no other", MOVING, NEW_POD(OWN(OURS, BOTH)), "unchanged/pinned",
      "[" OURS "]" },
    { "nor one that tolerates all", MOVING, NEW_POD(OWN("{'operator':'Exists'}", BOTH)),
      "unchanged/pinned", "[{'operator':'Exists'}]" },
    { "another effect is not enough", MOVING,
      NEW_POD(OWN(WRITTEN(ARCH, "Equal", "arm64", "NoExecute"), BOTH)), "patched/toleration",
      "[" WRITTEN(ARCH, "Equal", "arm64", "NoExecute") "," OURS "]", ARM64 },
    { "the pod's own is never removed", MOVING, NEW_POD(OWN(OURS, USES("amd64"))), "patched/image",
      "[" OURS "]", NULL, NULL, ARM64 },

    { "a later container takes it back", MOVING,
      NEW_POD(CARRYING("null," OURS "," OTHER, USES_BOTH("any-linux", "amd64"))), "patched/image",
      "[null," OTHER "]", NULL, "will remove the toleration", ARM64 },
    { "even one that cannot be read", MOVING,
      NEW_POD(CARRYING(OURS, USES_BOTH("any-linux", "broken"))), "patched/toleration", "[]", NULL,
      "will remove the toleration" },
    { "a second like it is the pod's own", MOVING, NEW_POD(CARRYING(OURS "," OURS, BOTH)),
      "patched/toleration", "[" OURS "]", NULL, "will remove the toleration" },
#define UNLIKE                                                                       \
    WRITTEN("k", "Equal", "arm64", "NoSchedule")                                     \
    "," WRITTEN(ARCH, "", "arm64", "NoSchedule") "," WRITTEN(ARCH, "Equal", "arm64", \
                                                             "") "," FOR("z80")
    { "so is one that is written otherwise", MOVING, NEW_POD(CARRYING(UNLIKE, BOTH)),
      "unchanged/pinned", "[" UNLIKE "]" },
    { "one from a backup is kept while it is proven", MOVING, NEW_POD(CARRYING(OURS, BOTH)),
      "unchanged/pinned", GIVEN },
    { "a record alone gets it again", MOVING, NEW_POD(CARRYING("", BOTH)), "patched/toleration",
      GIVEN },
    { "those that are no longer given go, in any order", MOVING,
      NEW_POD(POD_WITH(
          NOTES(RECORDED(ARCH "=386,arm64,ppc64le,s390x")),
          LIST(FOR("ppc64le") "," FOR("386") "," OURS "," FOR("s390x") "," OTHER) "," BOTH)),
      "patched/toleration", "[" OURS "," OTHER "]", ARM64, "will tolerate the taint " ARM64 },

    { "a pod that has its node gets none", MOVING, NEW_POD(POD(BOTH "," BOUND)), "unchanged/pinned",
      NONE },
    { "nor does a DaemonSet's", MOVING, NEW_POD(POD_WITH(OWNED_BY("DaemonSet"), BOTH)),
      "unchanged/pinned", NONE },
    { "which keeps what its template has", MOVING,
      NEW_POD(POD_WITH(OWNED_BY("DaemonSet") "," NOTES(RECORDED(ARM64)),
                       LIST(OURS) "," USES("broken"))),
      "unchanged/pinned", GIVEN },
    { "nor does a DaemonSet", MOVING, NEW_DAEMON_SET(DAEMON_SET("", POD(BOTH))), "unchanged/pinned",
      NONE },
    { "which is not told of it", MOVING,
      NEW_DAEMON_SET(DAEMON_SET("", CARRYING(OURS, USES("broken")))), "unchanged/pinned", GIVEN,
      "HTTP 429" },
    { "and whose images one platform still spares", ONLY_ARM64,
      NEW_DAEMON_SET(DAEMON_SET("", POD(USES("broken")))), "unchanged/pinned", NONE },
    { "nor a pod with the skip label", MOVING,
      NEW_POD(POD_WITH("'labels':{'osfilter/skip':''}", BOTH)), "skipped/skip-label", NONE },

    { "a queue sees it while the pod is gated", MOVING, NEW_POD(POD(BOTH "," GATED)),
      "patched/toleration", GIVEN },
    { "or it comes when the last gate is lifted", MOVING,
      CHANGED_POD(POD(BOTH "," GATED), POD(BOTH)), "patched/toleration", GIVEN },
    { "where it opens a Node too", MOVING, CHANGED_POD(POD(GATED), POD(USES("one-arm64"))),
      "patched/image", GIVEN, NULL, ARCH "=amd64" },
    { "as does one that is stored", MOVING,
      CHANGED_POD(CARRYING(OURS, GATED), CARRYING(OURS, USES("one-arm64"))), "patched/image", GIVEN,
      NULL, ARCH "=amd64" },
    { "once stored it cannot go, so an exclusion does its work", MOVING,
      CHANGED_POD(CARRYING(OURS, BOTH "," GATED), CARRYING(OURS, USES("amd64"))), "patched/image",
      GIVEN, NULL, ARM64 },

    { "no other update gives it", MOVING, CHANGED_POD(POD(BOTH), POD(BOTH)),
      "skipped/other-request", NONE },
    { "a second apply gets it back", MOVING,
      CHANGED_POD(CARRYING(OTHER "," OURS, BOTH), CARRYING(OTHER, BOTH)), "patched/restored",
      "[" OTHER "," OURS "]", ARM64 },
    { "and a replace its record too", MOVING,
      CHANGED_POD(CARRYING(OURS, BOTH), POD(USES("broken"))), "patched/restored", GIVEN },
    { "while a gate stays too", MOVING, CHANGED_POD(CARRYING(OURS, GATED), POD(GATED)),
      "patched/restored", GIVEN },
    { "it is not doubled", MOVING, CHANGED_POD(CARRYING(OURS, BOTH), OWN(OURS, BOTH)),
      "patched/restored", GIVEN },
    { "a dump that is applied again does not bring in what was taken back", MOVING,
      CHANGED_POD(OWN(OTHER, BOTH), CARRYING(OTHER "," OURS, BOTH)), "patched/restored",
      "[" OTHER "]", NULL, "will remove the toleration" },
    { "nor does it take away the pod's own", MOVING,
      CHANGED_POD(OWN(OURS, BOTH), CARRYING(OURS, BOTH)), "patched/restored", "[" OURS "]" },
    { "or claim it as the last gate is lifted", MOVING,
      CHANGED_POD(OWN(OURS, GATED), CARRYING(OURS, BOTH)), "patched/restored", "[" OURS "]" },
    { "the pod's own that an update drops is not made ours", MOVING,
      CHANGED_POD(OWN(OURS, GATED), POD(BOTH)), "unchanged/pinned", NONE },
};

static osfilter_options tolerating(const char *nodes, size_t count)
{
    static const osfilter_text names[] = { { "arm64", 5 }, { "amd64", 5 } };
    osfilter_options options = in_cluster(with_images(0), "nodes", nodes);
    options.tolerated_architectures = names;
    options.tolerated_architecture_count = count;
    return options;
}

static const char *annotation(json_t *pod, const char *key)
{
    return json_string_value(json_object_get(member_at(pod, "metadata.annotations"), key));
}

START_TEST(admits)
{
    const osfilter_options options = tolerating(rows[_i].nodes, 1);
    const char *name = rows[_i].name, *review = requoted("%s", rows[_i].review);
    const struct admitted result = admit_with(review, &options, 0);
    json_t *object = result.patched ? result.patched : member_at(tree_of(review), "request.object");
    json_t *template = member_at(object, "spec.template"), *pod = template ? template : object;
    assert_same(name, result.outcome, rows[_i].outcome);
    assert_json(name, member_at(pod, "spec.tolerations"), rows[_i].tolerations);
    assert_same(name, annotation(pod, "osfilter/tolerated"), rows[_i].record);
    assert_same(name, annotation(pod, "osfilter/excluded"), rows[_i].excluded);
    if (rows[_i].warning)
        assert_contains(name, result.warning, rows[_i].warning);
    else
        assert_same(name, result.warning, NULL);
    if (template && result.warning)
        ck_assert_ptr_null(strstr(result.warning, "toleration"));
}
END_TEST

START_TEST(each_architecture_is_proven_by_itself)
{
    const osfilter_options options = tolerating(MOVING, 2);
    json_t *both = admit_with(requoted(NEW_POD(POD(BOTH))), &options, 0).patched;
    assert_json("both", member_at(both, "spec.tolerations"), "[" FOR("amd64") "," OURS "]");
    assert_same("both", annotation(both, "osfilter/tolerated"), ARCH "=amd64,arm64");
    json_t *one = admit_with(requoted(NEW_POD(POD(USES("amd64")))), &options, 0).patched;
    assert_json("one", member_at(one, "spec.tolerations"), "[" FOR("amd64") "]");
}
END_TEST

START_TEST(a_build_that_is_excluded_needs_no_proof)
{
    const osfilter_options options = tolerating(MOVING "," WIN("17763") "," WIN("20348"), 2);
    json_t *pod = admit_with(requoted(NEW_POD(POD(USES("w2022")))), &options, 0).patched;
    assert_same("its record", annotation(pod, "osfilter/tolerated"), ARCH "=amd64");
}
END_TEST

START_TEST(without_the_option_it_is_taken_from_a_backup)
{
    const osfilter_options options = tolerating(MOVING, 0);
    assert_json("the pod", admit_with(requoted(NEW_POD(CARRYING(OURS, BOTH))), &options, 0).patched,
                POD_WITH(NOTES(""), LIST("") "," BOTH));
}
END_TEST

START_TEST(a_dry_run_tells_of_it)
{
    const osfilter_options options = tolerating(MOVING, 1);
    osfilter_reply *reply;
    require(osfilter_admission_review(WITH_LEN(requoted(NEW_POD(POD(BOTH)))), &options,
                                      OSFILTER_DRY_RUN, &reply, NULL) == OSFILTER_OK);
    assert_same("the warning", osfilter_reply_message(reply),
                "osfilter would tolerate the taint " ARM64 " (image)");
    osfilter_reply_free(reply);
}
END_TEST

START_TEST(images_are_asked_for_whatever_the_list)
{
    const osfilter_options options = tolerating(_i ? ONLY_AMD64 : ONLY_ARM64, 1);
    const char *review = requoted(NEW_POD(POD(USES("absent") "," SELECTOR(ARCH, "arm64"))));
    osfilter_reply *reply;
    require(osfilter_admission_review(WITH_LEN(review), &options, OSFILTER_STOP_FOR_IMAGES, &reply,
                                      NULL) == OSFILTER_OK);
    assert_same("the image", osfilter_reply_missing_image(reply, 0, NULL), "absent");
    osfilter_reply_free(reply);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, admits, rows);
    tcase_add_test(tests, each_architecture_is_proven_by_itself);
    tcase_add_test(tests, a_build_that_is_excluded_needs_no_proof);
    tcase_add_test(tests, without_the_option_it_is_taken_from_a_backup);
    tcase_add_test(tests, a_dry_run_tells_of_it);
    tcase_add_loop_test(tests, images_are_asked_for_whatever_the_list, 0, 2);
}
